package io.fatbin.cuda.conformance;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.driver.nvcc.PreprocessedText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Nvcc gives one PTX for the archs that share it, whichever device function a source calls. */
public class SharedPtxIT {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  /** The text of the headers for these types differs by arch, and is compared in every build. */
  private static final Pattern LEFT_OUT = Pattern.compile("half|bfloat|fp8|e8m0|make_|__barrier");

  /** Newest first. The property {@code it.archs} names others, with spaces between groups. */
  private static final String GROUPS = System.getProperty("it.archs", "90,75");

  @Test
  public void archsOfAGroupDifferInTheTargetAlone() throws IOException {
    List<Call> all = List.copyOf(Call.ofToolkit(compilers("90")));
    for (String group : GROUPS.split(" ")) {
      // Within a generation the runtime's headers are alike, so any source may share.
      Predicate<String> shares =
          call ->
              !PreprocessedText.dependsOnArch(call)
                  && !(group.startsWith("90,") && PreprocessedText.dependsOnGeneration(call));
      compare(
          all.stream()
              .filter(
                  call -> shares.test(call.toString()) && !LEFT_OUT.matcher(call.toString()).find())
              .toList(),
          group.split(","));
    }
  }

  private void compare(List<Call> calls, String... archs) throws IOException {
    assertTrue(calls.size() + " calls", calls.size() > 900);
    List<String> kernels = new ArrayList<>();
    calls.forEach(call -> kernels.add(ResultsIT.kernel(kernels.size(), call)));
    Lines lines = new Lines(ResultsIT.PROLOGUE, kernels, "");
    Set<Integer> refused = new HashSet<>();
    Ptx first = new Ptx(lines.compile(compilers(archs[0])::nvccPtx, refused));
    for (String arch : List.of(archs).subList(1, archs.length)) {
      int before = refused.size();
      Ptx ptx = new Ptx(lines.compile(compilers(arch)::nvccPtx, refused));
      assertEquals("Calls that sm_" + arch + " refuses", before, refused.size());
      List<Call> differing = new ArrayList<>();
      for (int i = 0; i < calls.size(); i++) {
        if (!refused.contains(i) && !first.body("k" + i).equals(ptx.body("k" + i))) {
          differing.add(calls.get(i));
        }
      }
      assertEquals("sm_" + arch, List.of(), differing);
    }
  }

  private Compilers compilers(String arch) throws IOException {
    return new Compilers(temporary.newFolder().toPath(), Compilers.Variant.of("sm_" + arch));
  }
}
