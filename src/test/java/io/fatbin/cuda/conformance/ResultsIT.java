package io.fatbin.cuda.conformance;

import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import io.fatbin.cuda.model.options.DebugInfo;
import io.fatbin.cuda.support.ClasspathText;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/**
 * On a GPU, each device function gives the same bits with both compilers. With the property {@code
 * it.results}, the kernels are only written to that folder, to be run elsewhere.
 */
public class ResultsIT {
  /** An argument comes from the thread's cell of its number, or points to it. See compare.cu. */
  static final String PROLOGUE =
      Call.HEADERS
          + """
          #include <type_traits>
          #define CELL(index) (rows + (blockIdx.x * blockDim.x + threadIdx.x) * 128 + 16 * index)
          template <class T> __device__ __forceinline__ T argument(char *cell) {
            if constexpr (std::is_pointer<T>::value) return (T)cell;
            else if constexpr (std::is_same<T, bool>::value || std::is_enum<T>::value) return T(*cell & 1);
            else return *(T *)cell;
          }
          struct Sink { char *to; };
          template <class T> __device__ __forceinline__ void operator,(T value, Sink sink) {
            static_assert(sizeof(T) <= 16);
            asm volatile("// result %0" :: "n"(std::is_floating_point<T>::value * sizeof(T)));
            *(T *)sink.to = value;
          }
          """;

  /** They are not repeatable, stop or delay the kernel, or give more than a cell holds. */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "clock(64)?|__pm\\d|__(trap|brkpt|nanosleep|prof_trigger|assert\\w*|activemask)|malloc|free|alloca"
              + "|mem(cpy|set)|__nv_(mem|aligned|cvta|associate|is_extended).*|__cvta.*|__cluster.*|nanf?|.*printf.*"
              + "|__barrier.*|__syncwarp|__builtin.*|make_(u?long|u?longlong|double)[34].*");

  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  @Test
  public void precise() throws IOException {
    compare("precise", Compilers.Variant.of("sm_90"), call -> true, 1800);
  }

  @Test
  public void fastMath() throws IOException {
    Compilers.Variant fast = new Compilers.Variant("sm_90", false, DebugInfo.NONE, true);
    compare("fast-math", fast, Call::isOfFloats, 250);
  }

  private void compare(String name, Compilers.Variant variant, Predicate<Call> chosen, int atLeast)
      throws IOException {
    String elsewhere = System.getProperty("it.results");
    assumeTrue("There is no GPU", elsewhere != null || Tools.hasGpu());
    Path scratch = temporary.getRoot().toPath();
    Compilers compilers = new Compilers(scratch, variant);
    List<Call> calls =
        Call.ofToolkit(compilers).stream()
            .filter(call -> chosen.test(call) && !LEFT_OUT.matcher(call.function()).matches())
            .toList();
    List<String> kernels = new ArrayList<>();
    calls.forEach(call -> kernels.add(kernel(kernels.size(), call)));
    Lines lines = new Lines(PROLOGUE, kernels, "");
    Set<Integer> refused = new HashSet<>();
    Ptx nvcc = new Ptx(lines.compile(compilers::nvccPtx, refused));
    Ptx clang = new Ptx(lines.compile(compilers::clangPtx, refused));
    StringBuilder list = new StringBuilder();
    for (int i = 0; i < calls.size(); i++) {
      if (!refused.contains(i) && (clang.callsUndefined("k" + i) || nvcc.callsUndefined("k" + i))) {
        refused.add(i);
      } else if (!refused.contains(i)) {
        String body = nvcc.body("k" + i);
        char type = body.contains("result 4") ? 'f' : body.contains("result 8") ? 'd' : '-';
        list.append("k%d %s %s%n".formatted(i, type, calls.get(i)));
      }
    }
    assertTrue(refused.size() + " are refused", calls.size() - refused.size() >= atLeast);
    Path folder = (elsewhere == null ? scratch : Path.of(elsewhere)).resolve(name);
    Disk.write(folder.resolve("calls"), list.toString());
    Disk.write(folder.resolve("clang.ptx"), lines.compile(compilers::clangPtx, refused));
    Disk.write(folder.resolve("nvcc.ptx"), lines.compile(compilers::nvccPtx, refused));
    if (elsewhere == null) {
      Disk.write(scratch.resolve("check.h"), ClasspathText.text(ResultsIT.class, "/gpu/check.h"));
      compilers.nvccLink(ClasspathText.text(ResultsIT.class, "/gpu/functions/compare.cu"));
      Tools.run(folder, scratch.resolve("oracle"), "calls", "clang.ptx", "nvcc.ptx");
    }
  }

  static String kernel(int index, Call call) {
    String arguments =
        IntStream.range(0, call.types().size())
            .mapToObj(i -> argument(call, i))
            .collect(Collectors.joining(", "));
    return "extern \"C\" __global__ void k%d(char *rows) { %s(%s), Sink{CELL(7)}; }"
        .formatted(index, call.function(), arguments);
  }

  /** Any value of its type, unless that would hang the kernel or reach into another's memory. */
  private static String argument(Call call, int index) {
    String any = "argument<%s>(CELL(%d))".formatted(call.types().get(index), index);
    String function = call.function();
    if (index == 0 && function.endsWith("_sync")) {
      return "~0u";
    } else if (index == 3 && function.startsWith("__shfl")) {
      return "8";
    } else if (index == 2 && function.startsWith("__shfl")) {
      return any + " & 31";
    } else if (index == 0 && function.matches("(std::)?([jy]n|r?norm)f?")) {
      return "1 + (argument<int>(CELL(0)) & 1)";
    }
    return any;
  }
}
