package io.fatbin.cuda.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.Offload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;

/** Clang's offload bundle, in which the HIP runtime looks for the code object of its GPU. */
public final class HipBundle {
  private static final byte[] MAGIC = "__CLANG_OFFLOAD_BUNDLE__".getBytes(UTF_8);
  private static final int PAGE = 4096;

  private HipBundle() {}

  /** Writes a table of offsets, sizes and targets, then each code object on its own page. */
  public static void write(Path file, String hostTriple, SortedMap<GpuArch, Path> codeObjects)
      throws IOException {
    Map<String, byte[]> parts = new LinkedHashMap<>();
    parts.put("host-" + hostTriple.split("-", 2)[0] + "-unknown-linux-gnu-", new byte[0]);
    for (Map.Entry<GpuArch, Path> code : codeObjects.entrySet()) {
      String target = "hipv4-" + Offload.HIP.triple() + "--" + code.getKey();
      parts.put(target, Files.readAllBytes(code.getValue()));
    }
    int table = parts.keySet().stream().mapToInt(target -> 3 * Long.BYTES + target.length()).sum();
    int at = align(MAGIC.length + Long.BYTES + table);
    ByteBuffer out =
        ByteBuffer.allocate(at + parts.values().stream().mapToInt(code -> align(code.length)).sum())
            .order(ByteOrder.LITTLE_ENDIAN);
    out.put(MAGIC).putLong(parts.size());
    for (Map.Entry<String, byte[]> part : parts.entrySet()) {
      String target = part.getKey();
      byte[] code = part.getValue();
      out.putLong(at).putLong(code.length).putLong(target.length()).put(target.getBytes(UTF_8));
      out.put(at, code);
      at += align(code.length);
    }
    Files.write(file, out.array());
  }

  private static int align(int size) {
    return (size + PAGE - 1) & -PAGE;
  }
}
