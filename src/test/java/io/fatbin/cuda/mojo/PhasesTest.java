package io.fatbin.cuda.mojo;

import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Tools;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.Test;

/** The action graph for one or two archs, in each mode, to binary and to assembly. */
public class PhasesTest extends Harness {
  private final List<String> expected = new ArrayList<>();

  /** Adds a line, and returns its number. */
  private int line(String format, Object... values) {
    expected.add(expected.size() + ": " + format.formatted(values));
    return expected.size() - 1;
  }

  private int compiler(String side) {
    int input = line("input, \"src/main/cuda/k.cu\", cuda, (%s)", side);
    return line(
        "compiler, {%d}, ir, (%s)",
        line("preprocessor, {%d}, cuda-cpp-output, (%s)", input, side), side);
  }

  private int backend(int from, String side) {
    return line("backend, {%d}, assembler, (%s)", from, side);
  }

  private int ptx(String arch) {
    return backend(compiler("device-cuda, " + arch), "device-cuda, " + arch);
  }

  private int offload(String arch, int from, String type) {
    return line("offload, \"device-cuda (nvptx64-nvidia-cuda:%s)\" {%d}, %s", arch, from, type);
  }

  private int cubin(String arch, int ptx) {
    return offload(arch, line("assembler, {%d}, object, (device-cuda, %s)", ptx, arch), "object");
  }

  private void image(int ir) {
    line(
        "linker, {%d}, image, (host-cuda)",
        line("assembler, {%d}, object, (host-cuda)", backend(ir, "host-cuda")));
  }

  /** Compares the goal's output with the expected graph, for one arch and for two. */
  private void check(String mode, String emit, Consumer<List<String>> graph) throws Exception {
    Disk.write(basedir().resolve("src/main/cuda/k.cu"), "#error nothing is compiled\n");
    for (List<String> archs : List.of(List.of("sm_80"), List.of("sm_80", "sm_90"))) {
      expected.clear();
      log.clear();
      graph.accept(archs);
      mojo(
              "phases",
              "<gpuArchs>%s</gpuArchs><mode>%s</mode><emit>%s</emit>"
                  .formatted(Lists.join(archs), mode, emit))
          .execute();
      assertEquals(expected, log.subList(log.indexOf("app (executable):") + 1, log.size()));
    }
  }

  @Test
  public void fullBinary() throws Exception {
    String triple = Tools.toolchain().host().triple();
    check(
        "full",
        "binary",
        archs -> {
          int host = compiler("host-cuda");
          List<Integer> images = new ArrayList<>();
          for (String arch : archs) {
            int ptx = ptx(arch);
            images.add(cubin(arch, ptx));
            images.add(offload(arch, ptx, "assembler"));
          }
          int fatbin = line("linker, {%s}, cuda-fatbin, (device-cuda)", Lists.join(images));
          image(
              line(
                  "offload, \"host-cuda (%s)\" {%d}, \"device-cuda (nvptx64-nvidia-cuda)\" {%d},"
                      + " ir",
                  triple, host, fatbin));
        });
    assertEquals("21: linker, {20}, image, (host-cuda)", log.getLast());
  }

  @Test
  public void fullAssembly() throws Exception {
    check(
        "full",
        "assembly",
        archs -> {
          archs.forEach(arch -> offload(arch, ptx(arch), "assembler"));
          backend(compiler("host-cuda"), "host-cuda");
        });
  }

  @Test
  public void hostOnlyBinary() throws Exception {
    check("host-only", "binary", archs -> image(compiler("host-cuda")));
  }

  @Test
  public void hostOnlyAssembly() throws Exception {
    check("host-only", "assembly", archs -> backend(compiler("host-cuda"), "host-cuda"));
  }

  @Test
  public void deviceOnlyBinary() throws Exception {
    check("device-only", "binary", archs -> archs.forEach(arch -> cubin(arch, ptx(arch))));
  }

  @Test
  public void deviceOnlyAssembly() throws Exception {
    check(
        "device-only",
        "assembly",
        archs -> archs.forEach(arch -> offload(arch, ptx(arch), "assembler")));
  }
}
