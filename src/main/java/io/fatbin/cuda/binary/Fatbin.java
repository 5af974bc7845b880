package io.fatbin.cuda.binary;

import io.fatbin.cuda.model.gpu.GpuArch;
import java.util.ArrayList;
import java.util.List;

/** Reads a fatbin, NVIDIA's container of device images. Only the images' headers are read. */
public final class Fatbin {
  private static final long MAGIC = 0xba55ed50L;
  private static final int HEADER_SIZE = 16;
  private static final int SMALLEST_ENTRY = 48;
  private static final int CUBIN = 2;

  /** One image: machine code, or code that a link can compile for later archs too. */
  public record Image(GpuArch arch, boolean cubin) {
    public boolean serves(GpuArch gpu) {
      return cubin ? arch.runsOn(gpu) : arch.number() <= gpu.number();
    }
  }

  private Fatbin() {}

  /** The images of the fatbins that follow one another. */
  public static List<Image> images(Bytes bytes) {
    List<Image> images = new ArrayList<>();
    long at = 0;
    while (at < bytes.size()) {
      if (bytes.u32(at) != MAGIC || bytes.u16(at + 6) < HEADER_SIZE) {
        throw bytes.damaged("its device code is no fatbin");
      }
      Bytes entries = bytes.slice(at + bytes.u16(at + 6), bytes.i64(at + 8));
      long entry = 0;
      while (entry < entries.size()) {
        long headerSize = entries.u32(entry + 4);
        if (headerSize < SMALLEST_ENTRY) {
          throw bytes.damaged("an image's header is too short");
        }
        GpuArch arch = new GpuArch(false, entries.u16(entry + 28), "");
        images.add(new Image(arch, entries.u16(entry) == CUBIN));
        entry += headerSize + entries.slice(entry + headerSize, entries.i64(entry + 8)).size();
      }
      at += (bytes.u16(at + 6) + entries.size() + 7L) & ~7L;
    }
    return images;
  }
}
