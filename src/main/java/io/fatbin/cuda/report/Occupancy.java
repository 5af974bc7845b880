package io.fatbin.cuda.report;

import io.fatbin.cuda.model.gpu.GpuArch;
import java.util.Optional;

/**
 * The most that a kernel's registers and static shared memory allow: the share of a
 * multiprocessor's warps that can be resident, at the best block size. The limits are those of
 * NVIDIA's programming guide.
 *
 * @param threads the smallest block that reaches it
 */
record Occupancy(int percent, int threads) {
  private static final int WARP = 32;
  private static final int WARPS_IN_A_BLOCK = 32;

  /** A multiprocessor has four parts, each with so many registers. */
  private static final int REGISTERS_IN_A_PART = 16_384;

  private static final int REGISTER_UNIT = 256;

  /** What one multiprocessor holds. */
  private record Limits(int warps, int blocks, int sharedKilobytes) {}

  /** Empty for an arch whose limits are not known. */
  static Optional<Occupancy> of(GpuArch arch, int registers, long shared) {
    return limits(arch.number())
        .map(limits -> best(limits, arch.number() >= 80, registers, shared));
  }

  private static Occupancy best(Limits limits, boolean reserves, int registers, long shared) {
    long perWarp = roundedUp((long) Math.max(1, registers) * WARP, REGISTER_UNIT);
    long warps = Math.min(limits.warps, REGISTERS_IN_A_PART / perWarp * 4);
    // From sm_80, the system takes a kilobyte of each block.
    long perBlock = reserves ? roundedUp(shared + 1024, 128) : roundedUp(shared, 256);
    long blocks = Math.min(limits.blocks, limits.sharedKilobytes * 1024L / Math.max(1, perBlock));
    long most = 0;
    int threads = WARP;
    for (int size = 1; size <= WARPS_IN_A_BLOCK; size++) {
      long resident = Math.min(blocks, warps / size) * size;
      if (resident > most) {
        most = resident;
        threads = size * WARP;
      }
    }
    return new Occupancy((int) (100 * most / limits.warps), threads);
  }

  private static Optional<Limits> limits(int arch) {
    return Optional.ofNullable(
        switch (arch) {
          case 70, 72 -> new Limits(64, 32, 96);
          case 75 -> new Limits(32, 16, 64);
          case 80 -> new Limits(64, 32, 164);
          case 86 -> new Limits(48, 16, 100);
          case 87 -> new Limits(48, 16, 164);
          case 89, 120, 121 -> new Limits(48, 24, 100);
          case 90, 100, 103 -> new Limits(64, 32, 228);
          case 101, 110 -> new Limits(48, 24, 228);
          default -> null;
        });
  }

  private static long roundedUp(long value, int unit) {
    return Math.ceilDiv(value, unit) * unit;
  }
}
