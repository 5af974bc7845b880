package io.fatbin.cuda.conformance;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.support.ClasspathText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** What a CUDA source's host code computes is what it computes under nvcc. */
public class HostIT {
  private static final String PROLOGUE =
      """
      #include <algorithm>
      #include <cstdio>
      #include <typeinfo>
      volatile double inputs[] = {NAN, 0, -2.5, 3, 40};
      template <class T> T input(int i) { return T(0.5) == 0 ? T(i * 3 - 4) : T(inputs[i]); }
      template <class T> void show(T value) { printf(" %s:%.5g", typeid(T).name(), value != value ? 999 : (double)value); }
      #define EACH(...) for (int i = 0; i < 5; i++) for (int j = 0; j < 5; j++) show(__VA_ARGS__)
      int main() {
      """;

  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  private Compilers compilers() throws IOException {
    return new Compilers(temporary.getRoot().toPath(), Compilers.Variant.of("sm_80"));
  }

  @Test
  public void overloadsGiveTheSameTypesAndValues() throws IOException {
    List<String> types = List.of("short", "int", "unsigned", "long", "float", "double");
    List<String> calls = new ArrayList<>();
    for (String first : types) {
      for (String function :
          List.of("abs", "fabs", "sqrt", "isnan", "isfinite", "signbit", "rint", "lround")) {
        calls.add(
            "%s(input<%s>(%s))".formatted(function, first, function.equals("lround") ? "2" : "i"));
      }
      for (String second : types) {
        for (String function : List.of("min", "max", "pow")) {
          calls.add("%s(input<%s>(i), input<%s>(j))".formatted(function, first, second));
        }
      }
    }
    List<String> probes = new ArrayList<>();
    for (String scope : List.of("", "using namespace std;")) {
      calls.forEach(
          call -> probes.add("{ %s printf(\"\\n%1$s %s\"); EACH(%2$s); }".formatted(scope, call)));
    }
    Lines lines = new Lines(PROLOGUE, probes, "}");
    Compilers compilers = compilers();
    Set<Integer> refused = new HashSet<>();
    List<String> nvcc = lines.compile(compilers::nvccRun, refused).lines().toList();
    List<String> clang =
        new ArrayList<>(lines.compile(compilers::clangRun, refused).lines().toList());
    assertTrue(nvcc.size() > 100);
    assertEquals(nvcc.size(), clang.size());
    clang.removeAll(nvcc);
    assertEquals(List.of(), clang);
  }

  @Test
  public void simdIntrinsicsMeetTheirDefinitions() throws IOException {
    Compilers.Result result =
        compilers().clangRun(ClasspathText.text(HostIT.class, "/conformance/lanes.cu"));
    assertEquals(new Compilers.Result("right\n", ""), result);
  }

  @Test
  public void laxCodeThatNvccAcceptsMeansTheSame() throws IOException {
    String source =
        """
        #include <cinttypes>
        #include <cstdio>
        enum class Side { LEFT = 3 };
        struct Whole { int value; };
        struct Twice { template <class T> static T of(T v) { return 2 * v; } };
        template <class T> int call(enum class Side side) { return T::template of(int(side)); }
        template <class T> auto narrows(T v, int) -> decltype(Whole{v}, 0) { return 0; }
        template <class T> int narrows(T, long) { return 1; }
        int main(int count, char **) {
          register int minus = -count;
          dim3 grid{minus};
          int whole{count * 2.75};
          printf("%u %d %"PRId64" %d", grid.x, whole, int64_t(call<Twice>(Side::LEFT)), narrows(0.5, 0));
        }
        """;

    assertEquals(new Compilers.Result("4294967295 2 6 1", ""), compilers().nvccRun(source));
    assertEquals(new Compilers.Result("4294967295 2 6 1", ""), compilers().clangRun(source));
  }
}
