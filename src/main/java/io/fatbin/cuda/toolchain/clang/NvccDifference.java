package io.fatbin.cuda.toolchain.clang;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A way in which clang differs from nvcc, and what the plugin does about it. The table makes clang
 * fail where nvcc is needed, tells the conformance tests what to accept, and is in the manual.
 *
 * @param names the constructs, with spaces between them; for a function, each is a pattern
 * @param mendedIn the first major version of clang that does not differ
 */
public record NvccDifference(
    Kind kind, String names, Handling handling, String reason, int mendedIn) {
  /** The words by which an error tells that only nvcc will do. */
  public static final String NEEDS_NVCC = " needs nvcc: ";

  /** How a source or a pom meets a difference. */
  public enum Kind {
    ATTRIBUTE,
    MACRO,
    FLAG,
    FUNCTION
  }

  /** What becomes of the code that meets it. */
  public enum Handling {
    /** Clang must not build it. */
    NVCC,
    /** Clang builds it only if the pom asks for clang. */
    NVCC_IF_AUTO,
    /** Clang's code means the same. */
    EQUIVALENT
  }

  public static final List<NvccDifference> TABLE =
      List.of(
          nvcc(Kind.ATTRIBUTE, "__managed__", "clang would make a plain device variable"),
          nvcc(
              Kind.ATTRIBUTE,
              "__cluster_dims__ __block_size__",
              "clang would launch the kernel without it"),
          nvcc(
              Kind.ATTRIBUTE,
              "__maxnreg__ __local_maxnreg__",
              "clang would not limit the registers"),
          nvcc(
              Kind.ATTRIBUTE,
              "__tile__ __tile_global__ __tile_builtin__",
              "clang has no tile code"),
          new NvccDifference(
              Kind.ATTRIBUTE,
              "__grid_constant__",
              Handling.NVCC,
              "clang 19 would give each thread a copy",
              20),
          equivalent(Kind.ATTRIBUTE, "__inline_hint__ __nv_pure__", "only a hint to the optimizer"),
          nvcc(
              Kind.MACRO,
              "__NVCC__ __CUDACC_DEVICE_ATOMIC_BUILTINS__",
              "clang would take the other branch"),
          equivalent(
              Kind.MACRO, "__NVCC_DIAG_PRAGMA_SUPPORT__", "it guards pragmas for nvcc's warnings"),
          equivalent(
              Kind.MACRO,
              "__NV_LEGACY_LAUNCH",
              "it only shapes the code that nvcc generates for launches"),
          equivalent(Kind.FUNCTION, "__trap", "clang knows that nothing runs after it"),
          equivalent(
              Kind.FUNCTION, "__pm[0-3]", "clang reads the counter even if the result is unused"),
          equivalent(
              Kind.FUNCTION,
              "__v[a-z]+[24]",
              "other bit operations, tested against each lane's definition"),
          new NvccDifference(
              Kind.FLAG,
              "-fopenmp",
              Handling.NVCC_IF_AUTO,
              "clang would use its own OpenMP runtime, not GCC's",
              Integer.MAX_VALUE),
          nvcc(
              Kind.FLAG,
              "-Xcudafe",
              "of its options, clang can do without those for warnings only"),
          nvcc(
              Kind.FLAG,
              "--restrict --extra-device-vectorization",
              "clang's optimizer has no such setting"),
          nvcc(
              Kind.FLAG,
              "--static-global-template-stub --device-entity-has-hidden-visibility",
              "clang has no such setting for a kernel's symbols"));

  public List<String> each() {
    return List.of(names.split(" "));
  }

  /** The error for one of its names. */
  public String error(String name) {
    return name + NEEDS_NVCC + reason;
  }

  /** The rows of one kind that are handled in one way. */
  public static List<NvccDifference> rows(Kind kind, Handling handling) {
    List<NvccDifference> rows = new ArrayList<>();
    for (NvccDifference row : TABLE) {
      if (row.kind == kind && row.handling == handling) {
        rows.add(row);
      }
    }
    return rows;
  }

  /** The error for a flag, if the table handles it in this way. */
  public static Optional<String> ofFlag(String flag, Handling handling) {
    String name = flag.split("=", 2)[0];
    for (NvccDifference row : rows(Kind.FLAG, handling)) {
      if (row.each().contains(name) || row.each().contains("-" + name)) {
        return Optional.of(row.error(name));
      }
    }
    return Optional.empty();
  }

  private static NvccDifference nvcc(Kind kind, String names, String reason) {
    return new NvccDifference(kind, names, Handling.NVCC, reason, Integer.MAX_VALUE);
  }

  private static NvccDifference equivalent(Kind kind, String names, String reason) {
    return new NvccDifference(kind, names, Handling.EQUIVALENT, reason, Integer.MAX_VALUE);
  }
}
