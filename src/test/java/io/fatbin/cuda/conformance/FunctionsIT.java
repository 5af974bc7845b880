package io.fatbin.cuda.conformance;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.model.options.DebugInfo;
import io.fatbin.cuda.toolchain.clang.NvccDifference;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/**
 * Every device function of the toolkit's headers gives the same type and instructions as nvcc's.
 */
public class FunctionsIT {
  /** A result's type shows as a comment in the PTX. */
  private static final String PROLOGUE =
      Call.HEADERS
          + """
          #include <type_traits>
          template <class T> __device__ __forceinline__ void type() {
            asm volatile("// type %0" :: "n"(sizeof(T) * 1000 + alignof(T) * 10 + std::is_floating_point<T>::value * 4
                                             + std::is_signed<T>::value * 2 + std::is_same<T, bool>::value));
          }
          struct Sink { char *to; };
          template <class T> __device__ __forceinline__ void operator,(T value, Sink sink) { type<T>(); *(T *)sink.to = value; }
          """;

  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  @Test
  public void precise() throws IOException {
    compare(Compilers.Variant.of("sm_90"), call -> true, 1900);
  }

  @Test
  public void fastMath() throws IOException {
    compare(new Compilers.Variant("sm_90", false, DebugInfo.NONE, true), Call::isOfFloats, 250);
  }

  private void compare(Compilers.Variant variant, Predicate<Call> chosen, int atLeast)
      throws IOException {
    Compilers compilers = new Compilers(temporary.getRoot().toPath(), variant);
    Set<Call> all = Call.ofToolkit(compilers);
    all.addAll(templates());
    List<Call> calls = all.stream().filter(chosen).toList();
    List<String> kernels = new ArrayList<>();
    for (Call call : calls) {
      // Unused; then used twice, with a store in between.
      kernels.add(
          "extern \"C\" __global__ void k%d(char *out%s) { %s; %s, Sink{out}; out[64] = 1; %4$s, Sink{out + 32}; }"
              .formatted(
                  kernels.size(),
                  call.parameters("a") + call.parameters("b"),
                  call.with("a"),
                  call.with("b")));
    }
    Lines lines = new Lines(PROLOGUE, kernels, "");
    Set<Integer> refused = new HashSet<>();
    Ptx nvcc = new Ptx(lines.compile(compilers::nvccPtx, refused));
    Set<Integer> byNvcc = Set.copyOf(refused);
    Ptx clang = new Ptx(lines.compile(compilers::clangPtx, refused));
    List<String> differences = new ArrayList<>();
    Set<String> lacking = new TreeSet<>();
    int compared = 0;
    for (int i = 0; i < calls.size(); i++) {
      if (refused.contains(i)) {
        lacking.addAll(byNvcc.contains(i) ? Set.of() : Set.of(calls.get(i).function()));
        continue;
      }
      compared++;
      Map<String, Integer> wanted = meaning(nvcc, i, calls.get(i));
      Map<String, Integer> got = meaning(clang, i, calls.get(i));
      if (got.keySet().stream()
          .anyMatch(name -> name.startsWith("call __") && !wanted.containsKey(name))) {
        lacking.add(calls.get(i).function());
      } else if (!wanted.equals(got) && !isEquivalent(calls.get(i))) {
        differences.add(
            calls.get(i) + ": nvcc " + only(wanted, got) + ", clang " + only(got, wanted));
      }
    }
    System.out.println(compared + " calls compared. Clang refuses, and so nvcc builds: " + lacking);
    assertEquals("", String.join("\n", differences));
    assertTrue(compared + " calls", compared >= atLeast);
  }

  private static boolean isEquivalent(Call call) {
    return NvccDifference.TABLE.stream()
        .filter(row -> row.kind() == NvccDifference.Kind.FUNCTION)
        .flatMap(row -> row.each().stream())
        .anyMatch(call.function()::matches);
  }

  /** Templates have no one signature. */
  private static List<Call> templates() {
    List<Call> calls = new ArrayList<>();
    for (String type : List.of("float", "int", "unsigned char", "short2", "uint4", "float4")) {
      String texture = "cudaTextureObject_t";
      calls.add(new Call("tex1Dfetch<" + type + ">", List.of(texture, "int")));
      for (String name : List.of("tex1D", "tex2D", "tex3D", "texCubemap", "tex1DLod", "tex2DLod")) {
        int floats =
            name.contains("Cube") ? 3 : name.charAt(3) - '0' + (name.endsWith("Lod") ? 1 : 0);
        List<String> types = new ArrayList<>(List.of(texture));
        types.addAll(Collections.nCopies(floats, "float"));
        calls.add(new Call(name + "<" + type + ">", types));
      }
      calls.add(new Call("tex2DLayered<" + type + ">", List.of(texture, "float", "float", "int")));
      calls.add(new Call("tex2Dgather<" + type + ">", List.of(texture, "float", "float")));
      calls.add(new Call("surf2Dread<" + type + ">", List.of("cudaSurfaceObject_t", "int", "int")));
      calls.add(new Call("surf2Dwrite", List.of(type, "cudaSurfaceObject_t", "int", "int")));
    }
    return calls;
  }

  private static Map<String, Integer> meaning(Ptx ptx, int index, Call call) {
    String kernel = "k" + index;
    Map<String, Integer> meaning = ptx.meaning(kernel);
    // These only ask whether a number is whole, for which any rounding will do.
    meaning
        .keySet()
        .removeIf(name ->
            call.function().matches("(std::)?(pow|lgamma)f?")
                && name.matches("cvt\\.r[mz]i(\\.ftz)?\\.f(\\d+)\\.f\\2"));

    // Elsewhere these read libdevice's tables and bound its loops, as the optimizer sees fit.
    meaning
        .keySet()
        .removeIf(name ->
            (name.contains(".nc.") && !call.function().equals("__ldg"))
                || (name.matches("(min|max)\\.[su]\\d+")
                    && !call.function().matches(".*(min|max).*")));
    Pattern.compile("type \\d+")
        .matcher(ptx.body(kernel))
        .results()
        .forEach(type -> meaning.put(type.group(), 1));
    return meaning;
  }

  private static Map<String, Integer> only(
      Map<String, Integer> these, Map<String, Integer> others) {
    Map<String, Integer> only = new TreeMap<>(these);
    only.entrySet().removeAll(others.entrySet());
    return only;
  }
}
