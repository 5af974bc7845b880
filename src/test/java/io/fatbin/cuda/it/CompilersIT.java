package io.fatbin.cuda.it;

import static io.fatbin.cuda.testkit.Checks.assertContains;
import static io.fatbin.cuda.testkit.Checks.assertLacks;
import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.testkit.Sandbox;
import io.fatbin.cuda.testkit.Scenario;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Every supported clang, with the default toolkit and with conda's CUDA 12. */
@RunWith(Parameterized.class)
public class CompilersIT extends Scenario {
  private static final String LIBRARY =
      """
      static __device__ int deviceFirst;
      namespace { __constant__ int table[4]; }
      __device__ int read() { return deviceFirst + table[1]; }
      void write(int *from) {
        cudaMemcpyToSymbol(deviceFirst, from, 4);
        cudaMemcpyToSymbol(table, from, 16);
      }
      """;
  private static final String MAIN =
      """
      #include <cstdio>
      #include <cuda/std/utility>
      __device__ int read();
      static __device__ int hostFirst;
      void set(int value) { cudaMemcpyToSymbol(hostFirst, &value, 4); }
      static __global__ void local(int *out) { *out = read() + hostFirst; }
      int main(int count, char **) {
        if (count > 1) local<<<1, 1>>>(nullptr);
        int archs[] = {__CUDA_ARCH_LIST__};
        std::printf("%d %d %g\\n", archs[0], max(archs[1], 1u), min(0.5f, 2));
      }
      static_assert(cuda::std::integer_sequence<int, __CUDA_ARCH_LIST__>::size() == 2);
      """;

  private final String clang;
  private final String toolkit;

  public CompilersIT(int major, boolean cuda12) {
    clang = "clangPath=" + Tools.clang(major);
    toolkit = "cudaPath=" + (cuda12 ? Tools.cuda12() : "");
  }

  @Parameterized.Parameters(name = "clang {0}, CUDA 12: {1}")
  public static List<Object[]> toolchains() {
    return List.of(
        new Object[] {19, false},
        new Object[] {19, true},
        new Object[] {22, true},
        new Object[] {23, false},
        new Object[] {23, true});
  }

  @Test
  public void everyPassAgreesOnTheCuidAndTheArchs() throws IOException {
    app.source("library.cu", LIBRARY).source("main.cu", MAIN);
    assertLacks(app.build(clang, toolkit, "rdc", "gpuArchs=80,90").log(), "WARNING");
    assertEquals("800 900 0.5\n", app.run("app"));
    List<String> names = app.registered("app", "sm_80", "sm_90");
    assertEquals(names.toString(), 4, names.size());
    Set<String> ids =
        names.stream()
            .map(name -> name.substring(name.lastIndexOf('_')))
            .collect(Collectors.toSet());
    assertEquals("one ID for each source", 2, ids.size());

    String variable =
        names.stream()
            .filter(name -> name.contains("deviceFirst"))
            .findFirst()
            .orElseThrow()
            .split(" ")[1];
    app.build(clang, toolkit, "rdc", "gpuArchs=80,90", "mode=host-only");
    assertContains(app.read("work/app/host/library.cu.o"), variable);
    app.build(clang, toolkit, "rdc", "gpuArchs=80,90", "mode=device-only");
    assertContains(app.read("work/app/device/library.cu.sm_80.ptx"), variable);
  }

  @Test
  public void wholeProgramBuildRegistersItsKernelAndPublishesNoRpath() throws IOException {
    app.source("k.cu", Sandbox.PROGRAM);
    assertLacks(app.build(clang, toolkit).log(), "WARNING");
    assertEquals("", app.run("app"));
    assertEquals("_Z6kernelPi\n", app.read("work/app/host/k.cu.names"));
    assertEquals(List.of("kernel _Z6kernelPi"), app.registered("app", "sm_80"));
    assertLacks(app.tool("readelf", "-d", app.unpack("app-1.zip").resolve("bin/app")), "PATH");
  }
}
