package io.fatbin.cuda.conformance;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.model.options.DebugInfo;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.support.ClasspathText;
import io.fatbin.cuda.toolchain.clang.NvccDifference;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Nvcc's attributes and predefined macros, and what its optimizer leaves alone. */
public class DialectIT {

  /** A use of each attribute of crt/host_defines.h that a program may write. */
  private static final Map<String, String> USES =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("__align__", "__device__ __align__(64) int v[3];"),
              Map.entry("__builtin_align__", "__device__ __builtin_align__(32) int v[3];"),
              Map.entry("__device__", "__device__ int v[3];"),
              Map.entry("__constant__", "__constant__ int v[3];"),
              Map.entry("__managed__", "__managed__ int v[3];"),
              Map.entry("__shared__", "extern __shared__ int v[];"),
              Map.entry("__global__", "__global__ void k() {}"),
              Map.entry("__launch_bounds__", "__global__ void __launch_bounds__(128, 2, 4) k() {}"),
              Map.entry("__maxnreg__", "__global__ void __maxnreg__(40) k() {}"),
              Map.entry("__cluster_dims__", "__global__ void __cluster_dims__(2, 1, 1) k() {}"),
              Map.entry("__block_size__", "__global__ void __block_size__((32, 1, 1)) k() {}"),
              Map.entry(
                  "__grid_constant__",
                  "struct S { int a[9]; }; __global__ void k(const __grid_constant__ S s, const int"
                      + " **p) { *p = s.a; }"),
              Map.entry("__host__", "__host__ __device__ void f() {}"),
              Map.entry("__forceinline__", "__forceinline__ __device__ void f() {}"),
              Map.entry("__noinline__", "__noinline__ __device__ void f() {}"),
              Map.entry("__inline_hint__", "__inline_hint__ __device__ void f() {}"),
              Map.entry("__nv_pure__", "__device__ __nv_pure__ int f() { return 1; }"),
              Map.entry("__no_return__", "__device__ __no_return__ void f() { __trap(); }"),
              Map.entry("__local_maxnreg__", "__device__ __local_maxnreg__(40) void f() {}"),
              Map.entry("__thread__", "__thread__ int t;"),
              Map.entry("__tile__", "__tile__ void f() {}"),
              Map.entry("__tile_global__", "__tile_global__ void f() {}"),
              Map.entry("__tile_builtin__", "__tile_builtin__ void f();")));

  /** For Windows, or for the toolkit's own declarations. */
  private static final Pattern NO_ATTRIBUTE =
      Pattern.compile(
          "__(annotate|location|import|export|inline|restrict|volatile|cudart_builtin|device_builtin\\w*)__");

  private static final Pattern DIRECTIVE =
      Pattern.compile(
          "\\.(maxntid \\d+|minnctapersm \\d+|maxclusterrank \\d+|maxnreg"
              + " \\d+|reqn\\w+|explicitcluster|local|(global|const|shared) \\.align \\d+ \\.b8"
              + " v\\b)");

  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private Compilers compilers(Compilers.Variant variant) throws IOException {
    return new Compilers(temporary.newFolder().toPath(), variant);
  }

  @Test
  public void eachAttributeHasNvccsEffectOrIsRefused() throws IOException {
    Compilers compilers = compilers(Compilers.Variant.of("sm_90"));
    String header =
        Files.readString(
            compilers.toolchain().toolkit().header().resolveSibling("crt/host_defines.h"));
    List<String> refusedUses = new ArrayList<>();
    List<String> refused = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    for (String name :
        Pattern.compile("#define (__[a-z_]+__)\\b")
            .matcher(header)
            .results()
            .map(each -> each.group(1))
            .distinct()
            .toList()) {
      if (!NO_ATTRIBUTE.matcher(name).matches()) {
        assertTrue(name + " has no probe", USES.containsKey(name));
        if (row(name)
            .filter(row ->
                row.handling() == NvccDifference.Handling.NVCC
                    && compilers.clangMajor() < row.mendedIn())
            .isPresent()) {
          refused.add(name + " needs nvcc");
          refusedUses.add(USES.get(name));
        } else {
          String use =
              USES.get(name)
                  + (USES.get(name).contains(" v[")
                      ? " __global__ void k(int *p) { p[v[*p]] = 1; }"
                      : "");
          text.append("namespace n")
              .append(name.replace("_", ""))
              .append(" { ")
              .append(use)
              .append(" }\n");
        }
      }
    }
    assertContains(
        compilers.clangPtx(String.join("\n", refusedUses)).errors(),
        refused.toArray(String[]::new));
    List<String> wanted = directives(compilers.nvccPtx(text.toString()));
    assertContains(wanted.toString(), ".maxntid 128", ".align 64", ".shared .align 16");
    assertEquals(wanted, directives(compilers.clangPtx(text.toString())));
  }

  private static List<String> directives(Compilers.Result ptx) {
    assertEquals("", ptx.errors());
    return DIRECTIVE
        .matcher(ptx.text().replaceAll("_ZN\\w+1vE", "v"))
        .results()
        .map(MatchResult::group)
        .sorted()
        .toList();
  }

  @Test
  public void eachMacroOfNvccHasItsValueOrIsInTheTable() throws IOException {
    for (Compilers.Variant variant :
        List.of(
            Compilers.Variant.of("sm_80"),
            new Compilers.Variant("sm_90a", true, DebugInfo.FULL, true),
            Compilers.Variant.of("sm_100a"),
            Compilers.Variant.of("sm_100f"))) {
      Compilers compilers;
      try {
        compilers = compilers(variant);
      } catch (BuildException tooNew) {
        assertContains(tooNew.getMessage(), "cannot compile for sm_100");
        continue;
      }
      // Each pass asserts nvcc's values, and that it has no macro of the other pass.
      List<Map<String, String>> passes = compilers.nvccMacros();
      StringBuilder text = new StringBuilder();
      Set<String> names =
          new TreeSet<>(List.of("__CUDACC_RDC__", "__CUDACC_DEBUG__", "__CUDA_ARCH_SPECIFIC__"));
      passes.forEach(pass -> names.addAll(pass.keySet()));
      names.removeIf(name -> row(name).isPresent());
      assertTrue(
          names.toString(),
          names.contains("__CUDACC_VER_MAJOR__") && names.contains("__CUDA_ARCH__"));
      for (Map<String, String> pass : passes) {
        text.append(pass.containsKey("__CUDA_ARCH__") ? "#ifdef" : "#ifndef")
            .append(" __CUDA_ARCH__\n");
        for (String name : names) {
          String wrong =
              !pass.containsKey(name)
                  ? "defined(N)"
                  : pass.get(name).isEmpty()
                      ? "!defined(N)"
                      : "!defined(N) || N != " + pass.get(name);
          text.append("#if " + wrong.replace("N", name) + "\n#error " + name + "\n#endif\n");
        }
        text.append("#endif\n");
      }
      assertEquals(variant.toString(), "", compilers.clangRun(text + "int main() {}").errors());
    }
  }

  private static Optional<NvccDifference> row(String name) {
    return NvccDifference.TABLE.stream().filter(row -> row.each().contains(name)).findFirst();
  }

  @Test
  public void optimizerKeepsWhatNvccsKeeps() throws IOException {
    Compilers compilers = compilers(Compilers.Variant.of("sm_80"));
    String text = ClasspathText.text(DialectIT.class, "/conformance/optimizer.cu");
    List<MatchResult> kernels =
        Pattern.compile("// keeps (.*)\nKERNEL (\\w+)").matcher(text).results().toList();
    assertEquals(16, kernels.size());
    for (Compilers.Result result : List.of(compilers.nvccPtx(text), compilers.clangPtx(text))) {
      assertEquals("", result.errors());
      Ptx ptx = new Ptx(result.text());
      for (MatchResult kernel : kernels) {
        String code = ptx.body(kernel.group(2));
        String inOrder =
            Stream.of(kernel.group(1).split(" "))
                .map(Pattern::quote)
                .collect(Collectors.joining(".*", "(?s).*", ".*"));
        // Clang 19 gives fragments no address space, which is only slower.
        assertTrue(
            kernel.group() + code,
            code.matches(inOrder)
                || (compilers.clangMajor() < 20 && kernel.group(2).equals("tensorCores")));
      }
    }
  }
}
