package io.fatbin.cuda.report;

import static org.junit.Assert.assertEquals;

import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.testkit.Disk;
import io.fatbin.cuda.testkit.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Occupancy, and short names. */
public class KernelTableTest {
  @Rule public final TemporaryFolder temporary = new TemporaryFolder();

  @Test
  public void occupancyIsThatOfTheToolkitsCalculator() throws IOException {
    Path folder = temporary.getRoot().toPath();
    Disk.write(
        folder.resolve("o.cpp"),
        """
        #include <cuda_occupancy.h>
        #include <stdio.h>
        int main() {
          int gpus[][3] = {{75, 1024, 64}, {80, 2048, 164}, {86, 1536, 100}, {89, 1536, 100}, {90, 2048, 228}, {120, 1536, 100}};
          for (auto gpu : gpus) for (int registers = 8; registers < 256; registers += 19) for (int shared = 0; shared < 49152; shared += 6001) {
            cudaOccDeviceProp device;
            device.computeMajor = gpu[0] / 10, device.computeMinor = gpu[0] % 10, device.numSms = 1, device.warpSize = 32;
            device.maxThreadsPerBlock = 1024, device.maxThreadsPerMultiprocessor = gpu[1];
            device.regsPerBlock = device.regsPerMultiprocessor = 65536;
            device.sharedMemPerBlock = device.sharedMemPerBlockOptin = 49152, device.sharedMemPerMultiprocessor = gpu[2] * 1024;
            device.reservedSharedMemPerBlock = gpu[0] >= 80 ? 1024 : 0;
            cudaOccFuncAttributes kernel;
            kernel.maxThreadsPerBlock = 1024, kernel.numRegs = registers, kernel.sharedSizeBytes = shared;
            cudaOccDeviceState state;
            int blocks, threads;
            if (cudaOccMaxPotentialOccupancyBlockSize(&blocks, &threads, &device, &kernel, &state)) return 1;
            printf("%d %d %d %d\\n", gpu[0], registers, shared, 100 * blocks * threads / gpu[1]);
          }
        }
        """);
    Tools.run(folder, "g++", "-I" + Tools.toolchain().toolkit().header().getParent(), "o.cpp");
    List<String> lines = Tools.run(folder, "./a.out").lines().toList();
    assertEquals(6 * 14 * 9, lines.size());
    for (String line : lines) {
      int[] figures = Stream.of(line.split(" ")).mapToInt(Integer::parseInt).toArray();
      assertEquals(
          line,
          figures[3],
          Occupancy.of(new GpuArch(false, figures[0], ""), figures[1], figures[2])
              .orElseThrow()
              .percent());
    }
  }

  @Test
  public void shortNameHasNoNamespacesOrParameters() {
    assertEquals(
        "scan<Sum<int>, (Kind)2>",
        KernelTable.shortened(
            "void cub::detail::scan<cub::Sum<int>, (a::Kind)2>(int*, a::B<int>)"));
    assertEquals("fill", KernelTable.shortened("(anonymous namespace)::fill(float*)"));
  }
}
