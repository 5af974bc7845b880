package io.fatbin.cuda.driver.flags;

import static io.fatbin.cuda.testkit.Checks.assertRefused;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.options.DebugInfo;
import io.fatbin.cuda.model.options.OutputType;
import io.fatbin.cuda.testkit.Requests;
import java.util.List;
import java.util.Map;
import org.junit.Test;

/** What nvcc's flags become under each compiler, and which flags are refused. */
public class NvccFlagTranslatorTest {
  private static final boolean CLANG = false;
  private static final boolean NVCC = true;
  private static final List<Boolean> BOTH = List.of(CLANG, NVCC);

  private static Request.Compilation translate(boolean nvcc, String parameter, String line) {
    Request request = Requests.of("app", OutputType.EXECUTABLE, Map.of(parameter, line));
    return NvccFlagTranslator.of(request, nvcc).compilation();
  }

  private static Request.Flags flags(boolean nvcc, String line) {
    return translate(nvcc, "compilerArgs", line).flags();
  }

  @Test
  public void flagThatMeansAParameterSetsItAndIsDropped() {
    for (boolean nvcc : BOTH) {
      Request.Compilation got =
          translate(nvcc, "compilerArgs", "--use_fast_math -G -lineinfo -std c++20 --threads 4");
      assertTrue(got.fastMath());
      assertEquals(DebugInfo.FULL, got.debug());
      assertEquals("c++20", got.standard());
      assertEquals(List.of(), got.flags().compiler());
      assertEquals(List.of(), got.flags().cuda());
    }
  }

  @Test
  public void forwardedListsReachTheirToolAndTheHostsMacrosReachEveryPass() {
    for (boolean nvcc : BOTH) {
      Request.Flags got =
          flags(nvcc, "-Xcompiler -Wall,-DA=1\\,2,-I,inc -Xptxas=-v,-O1 -maxrregcount 32");
      assertEquals(List.of("-Wall"), got.host());
      assertEquals(List.of("-DA=1,2", "-Iinc"), got.compiler());
      assertEquals(List.of("-v", "-O1", "-maxrregcount=32"), got.ptxas());
    }
  }

  @Test
  public void longNamesBecomeShortOnesInTheirOwnParameter() {
    for (boolean nvcc : BOTH) {
      Request.Flags got =
          translate(nvcc, "hostArgs", "--define-macro A=1 --pre-include=a.h").flags();
      assertEquals(List.of("-DA=1", "-include", "a.h"), got.host());
      assertEquals(List.of(), got.compiler());
    }
  }

  @Test
  public void arithmeticFlagsAreTranslatedForClangAndKeptForNvcc() {
    String line = "--ftz=true --fmad=false";
    assertEquals(
        List.of("-fgpu-flush-denormals-to-zero", "-ffp-contract=off"), flags(CLANG, line).device());
    assertEquals(List.of("--fmad=false"), flags(CLANG, line).ptxas());
    assertEquals(List.of("--ftz=true", "--fmad=false"), flags(NVCC, line).cuda());
    assertEquals(List.of(), flags(NVCC, line).device());
  }

  @Test
  public void flagThatOnlyNvccHasGoesToItAndIsRefusedUnderClang() {
    Request.Flags got = flags(NVCC, "-Wall --restrict -fno-rtti --diag-suppress 177");
    assertEquals(List.of("-Wall", "-fno-rtti"), got.compiler());
    assertEquals(List.of("--restrict", "--diag-suppress", "177"), got.cuda());
    assertRefused(() -> flags(CLANG, "--restrict"), "--restrict needs nvcc", "compilerArgs");
    assertRefused(() -> flags(NVCC, "--diag-suppress $N"), "compilerArgs cannot be '$N'");
  }

  @Test
  public void flagThatWouldChangeThePipelineNamesTheParameterToUse() {
    String[][] cases = {
      {"compilerArgs", "-gencode arch=compute_80,code=sm_80", "use gpuArchs"},
      {"compilerArgs", "-rdc=true", "use rdc"},
      {"compilerArgs", "-ccbin g++-12", "use hostCompiler"},
      {"deviceArgs", "-dlto", "use lto"},
      {"hostArgs", "-cudart shared", "use cudaRuntime"},
      {"archArgs", "-std=c++20", "use standard"},
      {"ptxasArgs", "-c", "use rdc"},
      {"linkerArgs", "-o other", "use outputName"}
    };
    for (boolean nvcc : BOTH) {
      for (String[] each : cases) {
        assertRefused(() -> translate(nvcc, each[0], each[1]), each[0] + " cannot hold", each[2]);
      }
      assertRefused(() -> flags(nvcc, "-Xcompiler -Wall,-shared"), "use outputType");
      assertRefused(() -> flags(nvcc, "-Xptxas -arch=sm_90"), "use gpuArchs");
    }
  }

  @Test
  public void valueThatIsMeantForAnotherProgramIsNotJudged() {
    assertEquals(List.of("-Xclang", "-S"), flags(CLANG, "-Xclang -S").compiler());
  }
}
