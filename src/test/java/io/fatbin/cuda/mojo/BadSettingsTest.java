package io.fatbin.cuda.mojo;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;

import io.fatbin.cuda.mojo.parameters.CudaParameters;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.maven.plugin.MojoFailureException;
import org.junit.Test;

/** Settings that the sources or the real toolchain rule out are refused before any compile. */
public class BadSettingsTest extends Harness {
  private String failure(String configuration) throws Exception {
    CudaParameters mojo = mojo("link", configuration);
    String message = assertThrows(MojoFailureException.class, mojo::execute).getMessage();
    assertLacks(message, "\tat ", "Exception:");
    assertFalse(Files.exists(basedir().resolve("target/cuda/work")));
    return message;
  }

  private void assertFails(String configuration, String... parts) throws Exception {
    Disk.write(basedir().resolve("src/main/cuda/k.cu"), Sandbox.PROGRAM);
    assertContains(failure(configuration), parts);
  }

  @Test
  public void moduleWithoutSourcesIsToldWhereTheyGo() throws Exception {
    assertContains(failure(""), "There are no sources", "src/main/cuda", "sourceDirectory");
  }

  @Test
  public void sourceSetThatCannotBeMeantIsRefused() throws Exception {
    String set = "<sourceSets><sourceSet>%s</sourceSet></sourceSets>";
    assertFails(
        set.formatted("<directory>src/mian</directory>"),
        "does not exist",
        "Did you mean src/main?");
    assertFails(set.formatted("<include>k.cu</include>"), "Did you mean includes?");
    assertFails(set.formatted("<language>go</language>"), "language cannot be 'go'");
    assertFails(set.formatted("<compilerArgs>-o x</compilerArgs>"), "cannot hold -o");
    assertFails(set.formatted("src/more"), "<directory>FOLDER</directory>");
  }

  @Test
  public void pathToSomethingElseIsNamed() throws Exception {
    Path folder = temporary.newFolder().toPath().toRealPath();
    assertFails(
        "<cudaPath>" + folder + "</cudaPath>", "holds no CUDA toolkit", folder + "/include");
    assertFails("<clangPath>/bin/true</clangPath>", "clangPath is /bin/true");
  }

  @Test
  public void archThatCannotBeBuiltIsAnsweredWithThoseThatCan() throws Exception {
    assertFails("<gpuArchs>sm_8O</gpuArchs>", "gpuArchs cannot be 'sm_8O'", "supports:", "sm_90a");
    assertFails("<gpuArchs>35</gpuArchs>", "sm_35, which the toolkit does not support", "sm_80");
    assertFails(
        "<gpuArchs>120</gpuArchs><clangPath>" + Tools.clang(19) + "</clangPath>",
        "cannot compile for sm_120",
        "it supports:",
        "sm_90a");
  }
}
