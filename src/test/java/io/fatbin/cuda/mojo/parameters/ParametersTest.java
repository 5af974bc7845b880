package io.fatbin.cuda.mojo.parameters;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertThrows;

import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.options.CudaRuntime;
import io.fatbin.cuda.model.options.CuidPolicy;
import io.fatbin.cuda.model.options.Emit;
import io.fatbin.cuda.model.options.Mode;
import io.fatbin.cuda.model.options.OutputType;
import io.fatbin.cuda.mojo.Harness;
import io.fatbin.cuda.testkit.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.maven.model.Plugin;
import org.apache.maven.plugin.MojoFailureException;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.junit.Test;

/** Parameters as people write them. */
public class ParametersTest extends Harness {
  private Request request(String configuration) throws Exception {
    return new RequestReader(mojo("compile", configuration)).request();
  }

  private void assertFails(String configuration, String... parts) throws Exception {
    Disk.write(basedir().resolve("src/main/cuda/k.cu"), "");
    CudaParameters mojo = mojo("phases", configuration);
    assertContains(assertThrows(MojoFailureException.class, mojo::execute).getMessage(), parts);
  }

  @Test
  public void defaults() throws Exception {
    Request request = request("");
    assertEquals("app", request.name());
    assertEquals(Path.of("src/main/cuda"), request.sources().directory());
    assertEquals(
        new Request.Pipeline(Mode.FULL, Emit.BINARY, false, false, CuidPolicy.parse("hash"), true),
        request.pipeline());
    assertEquals(
        new Request.Linking(
            OutputType.EXECUTABLE, List.of(), List.of(), CudaRuntime.STATIC, false, List.of()),
        request.linking());
    assertEquals(
        List.of("c++17", "3"),
        List.of(request.compilation().standard(), request.compilation().optimization()));
    assertEquals(10L << 30, JobAndCacheSettingsReader.read(mojo("compile", "")).cacheSize());
  }

  @Test
  public void packagesAsPeopleTypeThem() throws Exception {
    assertEquals(
        List.of("fmt>=10,<12", "gtest", "eigen=3.4", "cutlass"),
        request("<packages>FMT >= 10, &lt;12, gtest eigen 3.4; conda-forge::cutlass</packages>")
            .thirdParty()
            .packages());
    for (String bad :
        List.of("--use-local", "other::fmt", "https://example.org/fmt.conda", "env.yml")) {
      assertFails("<packages>" + bad + "</packages>", "packages cannot be");
    }
  }

  @Test
  public void valuesAsPeopleTypeThem() throws Exception {
    Request typed =
        request(
            """
            <mode> Device_Only </mode><rdc>YES</rdc><standard>C++20</standard><optimization>-O2</optimization>
            <debug/><cudaPath> </cudaPath><defines>-DA\r\n\tB=1</defines>
            <includeDirectories>
              one,
              ${project.basedir}/../two
              three/
            </includeDirectories>
            <libraries>-lcublas libcufft.so</libraries>\
            """);
    Request clean =
        request(
            """
            <mode>device-only</mode><rdc>true</rdc><standard>c++20</standard><optimization>2</optimization>
            <defines><define>A</define><define/><define>B=1</define></defines>
            <includeDirectories><d>one</d><d>../two</d><d/><d>three</d></includeDirectories>
            <libraries>cublas,cufft</libraries>\
            """);
    assertEquals(clean, typed);
    assertEquals(
        List.of(Path.of("one"), Path.of("../two"), Path.of("three")),
        clean.compilation().includeDirectories());
  }

  @Test
  public void flagsAndDefinesAreNeverSplitAtCommas() throws Exception {
    Request request =
        request(
            """
            <defines>T=pair&lt;int,int> 'S="a, b"'</defines>
            <linkerArgs>-Wl,-z,now -Wl,-rpath,$ORIGIN</linkerArgs>
            <hostArgs><arg>-DX=a, b</arg></hostArgs>
            <archArgs>sm_90=-DA=1,2 90=-DB</archArgs>\
            """);
    assertEquals(List.of("T=pair<int,int>", "S=\"a, b\""), request.compilation().defines());
    assertEquals(List.of("-Wl,-z,now", "-Wl,-rpath,$ORIGIN"), request.linking().flags());
    assertEquals(List.of("-DX=a, b"), request.compilation().flags().host());
    assertEquals(
        Map.of(new GpuArch(false, 90, ""), List.of("-DA=1,2", "-DB")),
        request.compilation().flags().arch());
  }

  @Test
  public void badValueNamesItsParameterAndTheGoodOnes() throws Exception {
    assertFails(
        "<mode>hostonly</mode>", "mode cannot be 'hostonly'", "full, host-only, device-only");
    assertFails("<rdc>ture</rdc>", "rdc cannot be 'ture'", "true or false");
    assertFails("<jobs>0</jobs>", "jobs cannot be '0'");
    assertFails("<cacheSize>10</cacheSize>", "cacheSize", "10 GB");
    assertFails("<cuid>fixed</cuid>", "fixed:TEXT");
    assertFails("<standard>c11</standard>", "c++17");
    assertFails("<outputName>../up</outputName>", "outputName");
    assertFails("<defines>A,B</defines>", "defines cannot be 'A,B'", "not commas");
    assertFails("<defines><SIZE>4</SIZE></defines>", "<define>SIZE=VALUE</define>");
    assertFails("<hostArgs>'open</hostArgs>", "hostArgs has a quote");
    assertFails("<archArgs>-DX</archArgs>", "archArgs cannot be '-DX'");
    assertFails(
        "<includeDirectories>${missing}/include</includeDirectories>", "${missing}", "not defined");
    assertFails("<compilerArgs>${missing}</compilerArgs>", "${missing}", "not defined");
    assertFails("<cudaPath>${missing}/cuda</cudaPath>", "${missing}", "not defined");
    assertFails("<includes>%regex[(]</includes>", "includes or excludes", "not valid");
    assertFails("<includes>*.cpp</includes>", "no sources", "[*.cpp]");
  }

  @Test
  public void flagThatWouldChangeThePipelineNamesTheParameterToUse() throws Exception {
    assertFails(
        "<compilerArgs>--cuda-gpu-arch=sm_90</compilerArgs>",
        "compilerArgs cannot hold",
        "use gpuArchs");
    assertFails("<deviceArgs>-fgpu-rdc</deviceArgs>", "use rdc");
    assertFails("<hostArgs>-S</hostArgs>", "use emit");
    assertFails("<ptxasArgs>-arch=sm_90</ptxasArgs>", "use gpuArchs");
    assertFails("<linkerArgs>-shared</linkerArgs>", "use outputType");
  }

  @Test
  public void skipNeedsNothingElseToBeRight() throws Exception {
    mojo("link", "<skip>true</skip><cudaPath>/nowhere</cudaPath>").execute();
    assertEquals(List.of("Skipped"), log);
  }

  @Test
  public void elementThatIsCloseToAParameterOrStandsTwiceIsAnError() throws Exception {
    Map<String, String> slips =
        Map.of(
            "fastmath",
            "Did you mean <fastMath>?",
            "cuda.rdc",
            "Did you mean <rdc>?",
            "includeDirectory",
            "Did you mean <includeDirectories>?",
            "testTimeuot",
            "Did you mean <testTimeout>?",
            "defines",
            "<defines> stands twice");
    for (Map.Entry<String, String> slip : slips.entrySet()) {
      // The harness refuses what Maven ignores, so the element comes in afterwards.
      CudaParameters mojo = mojo("compile", "<defines>A</defines>");
      Plugin plugin = mojo.project.getPlugin("io.fatbin:cuda-maven-plugin");
      ((Xpp3Dom) plugin.getConfiguration()).addChild(new Xpp3Dom(slip.getKey()));
      assertContains(
          assertThrows(MojoFailureException.class, mojo::execute).getMessage(), slip.getValue());
    }
  }

  @Test
  public void propertyThatIsCloseToAParameterIsAnErrorUnlessAPomUsesIt() throws Exception {
    Map<String, String> slips =
        Map.of(
            "gpuArch",
            "gpuArchs",
            "define",
            "defines",
            "fast-math",
            "fastMath",
            "optimisation",
            "optimization");
    for (Map.Entry<String, String> slip : slips.entrySet()) {
      CudaParameters mojo = mojo("compile", "");
      mojo.session.getUserProperties().setProperty("cuda." + slip.getKey(), "1");
      assertContains(
          assertThrows(MojoFailureException.class, mojo::execute).getMessage(),
          "cuda." + slip.getKey() + " is no parameter. Did you mean cuda." + slip.getValue() + "?");
    }
    CudaParameters mojo = mojo("compile", "<gpuArchs>${cuda.gpuArch}</gpuArchs>");
    for (String own :
        List.of("version", "home", "path", "arch", "lib.dir", "gpuArch", "skipTests")) {
      mojo.project.getProperties().setProperty("cuda." + own, "1");
    }
    ParameterNameCheck.check(mojo);
  }

  @Test
  public void namedSourceOrFolderThatIsMissingIsAnErrorThatSuggestsAName() throws Exception {
    Disk.write(basedir().resolve("third_party/include/a.h"), "");
    Disk.write(basedir().resolve("src/main/cuda/core/start.s"), "");
    assertFails("<includes>k.cu,kk.cu</includes>", "includes names kk.cu", "Did you mean k.cu?");
    assertFails("<includes>k.cu,cor/**</includes>", "includes names cor/**", "Did you mean core?");
    assertFails("<includes>k.cu,core</includes>", "Did you mean core/**?");
    assertFails("<includes>k.cu,core/start.s</includes>", "is no source");
    assertFails("<includes>k.cu,../cuda/k.cu</includes>", "set sourceDirectory");
    assertFails("<sourceDirectory>src/mian/cuda</sourceDirectory>", "Did you mean src/main/cuda?");
    assertFails(
        "<includeDirectories>nowhere</includeDirectories>", "includeDirectories names nowhere");
    for (String parameter : List.of("includeDirectories", "libraryDirectories")) {
      assertFails(
          "<%s>third-party/includes</%1$s>".formatted(parameter),
          parameter + " names",
          "Did you mean third_party/include?");
    }
    CudaParameters tests = mojo("test-compile", "<testSourceDirectory>tests</testSourceDirectory>");
    assertContains(
        assertThrows(MojoFailureException.class, tests::execute).getMessage(),
        "testSourceDirectory names tests");
  }

  @Test
  public void includesReachesIntoTargetAndHiddenFoldersOnlyByName() throws Exception {
    for (String name : List.of("a.c", "target/b.c", "target/made/c.c", ".d.c", ".hidden/e.c")) {
      Disk.write(basedir().resolve(name), "");
    }
    for (String name :
        List.of("target/x.c", "target/made/.x.c", ".x.c", ".x/x.c", "target/cuda/made/x.c")) {
      Disk.write(basedir().resolve(name), "");
    }
    mojo(
            "phases",
            "<sourceDirectory>.</sourceDirectory><includeDirectories>target/later</includeDirectories>"
                + "<includes>**/*.c,./target/b.c,target/**/made/*,.d.c,.hidden/</includes>")
        .execute();
    assertContains(log.toString(), "a.c", "target/b.c", "target/made/c.c", ".d.c", ".hidden/e.c");
    assertLacks(log.toString(), "x.c");
  }
}
