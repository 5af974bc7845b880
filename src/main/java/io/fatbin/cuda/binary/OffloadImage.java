package io.fatbin.cuda.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.Offload;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * One device image in LLVM's offload binary format, which clang embeds in an object's {@code
 * .llvm.offloading} section and clang-linker-wrapper reads.
 *
 * <p>A header (magic, version, size, offset of the entries, their size or from version 2 their
 * count) is followed by entries, each with a table of key and value strings, and by the images.
 */
public record OffloadImage(Offload offload, Map<String, String> strings, Bytes content) {
  /** The keys under which the plugin lists the symbols of bitcode, with spaces between them. */
  public static final String DEFINED = "defined";

  public static final String NEEDED = "needed";

  private static final String FATBIN = "fatbin";
  private static final String SECTION = ".llvm.offloading";
  private static final int MAGIC = 0xAD10FF10;
  private static final int HEADER_SIZE = 32;
  private static final int ENTRY_SIZE = 40;
  private static final short OBJECT = 1;
  private static final short BITCODE = 2;
  private static final short OPENMP = 1;
  private static final short CUDA = 2;
  private static final short HIP = 3;

  public static OffloadImage of(
      Offload offload, GpuArch arch, Map<String, String> more, Bytes content) {
    Map<String, String> strings = new TreeMap<>(more);
    strings.putAll(Map.of("triple", offload.triple(), "arch", arch.toString()));
    return new OffloadImage(offload, strings, content);
  }

  /** The strings with which an image carries its source's relocatable fatbin. */
  public static Map<String, String> carrying(byte[] fatbin) {
    return Map.of(FATBIN, Base64.getEncoder().encodeToString(fatbin));
  }

  /** The fatbin that this image carries. Clang's own packages have none. */
  public Optional<byte[]> fatbin() {
    return Optional.ofNullable(strings.get(FATBIN)).map(Base64.getDecoder()::decode);
  }

  public String arch() {
    return strings.getOrDefault("arch", "");
  }

  /** The names under one of the keys for symbols. */
  public List<String> symbols(String key) {
    return List.of(strings.getOrDefault(key, "").split(" ")).stream()
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** The images that a host object carries. */
  public static List<OffloadImage> in(Elf object) {
    List<OffloadImage> images = new ArrayList<>();
    for (Elf.Section section :
        object.isLinked() ? List.<Elf.Section>of() : object.sections(SECTION)) {
      images.addAll(parse(object.content(section)));
    }
    return images;
  }

  /** Reads packages that follow one another. */
  static List<OffloadImage> parse(Bytes bytes) {
    List<OffloadImage> images = new ArrayList<>();
    long at = 0;
    while (at < bytes.size()) {
      long version = bytes.u32(at + 4);
      Bytes one = bytes.slice(at, bytes.i64(at + 8));
      if ((int) one.u32(0) != MAGIC || version < 1 || version > 2 || one.size() < HEADER_SIZE) {
        throw bytes.damaged("its device code is in no known format");
      }
      long count = version == 1 ? 1 : one.i64(24);
      for (long i = 0; i < count; i++) {
        images.add(entry(one, one.i64(16) + i * ENTRY_SIZE, version == 1 ? 16 : 24));
      }
      at += align(one.size());
    }
    return images;
  }

  private static OffloadImage entry(Bytes one, long at, int stringSize) {
    Map<String, String> strings = new HashMap<>();
    for (long i = 0; i < one.i64(at + 16); i++) {
      long pair = one.i64(at + 8) + i * stringSize;
      strings.put(one.string(one.i64(pair)), one.string(one.i64(pair + 8)));
    }
    // The number for HIP has changed between LLVM's versions.
    Offload offload =
        one.u16(at + 2) == OPENMP
            ? Offload.OPENMP
            : strings.getOrDefault("triple", "").startsWith("amdgcn") ? Offload.HIP : Offload.CUDA;
    return new OffloadImage(offload, strings, one.slice(one.i64(at + 24), one.i64(at + 32)));
  }

  /** This image as a package of version 1, which every supported clang reads. */
  public byte[] encode() {
    List<String> words = new ArrayList<>();
    strings.forEach((key, value) -> words.addAll(List.of(key, value)));
    int table = HEADER_SIZE + ENTRY_SIZE;
    int text = table + words.size() * Long.BYTES;
    byte[] texts = (String.join("\0", words) + "\0").getBytes(UTF_8);
    int image = align(text + texts.length);
    ByteBuffer out =
        ByteBuffer.allocate(align(image + content.size())).order(ByteOrder.LITTLE_ENDIAN);
    out.putInt(MAGIC).putInt(1).putLong(out.capacity()).putLong(HEADER_SIZE).putLong(ENTRY_SIZE);
    out.putShort(Elf.matches(content) ? OBJECT : BITCODE)
        .putShort(offload == Offload.OPENMP ? OPENMP : offload == Offload.HIP ? HIP : CUDA);
    out.putInt(0).putLong(table).putLong(strings.size());
    out.putLong(image).putLong(content.size());
    for (String string : words) {
      out.putLong(text);
      text += string.getBytes(UTF_8).length + 1;
    }
    return out.put(texts).put(image, content.toArray()).array();
  }

  private static int align(int size) {
    return (size + 7) & ~7;
  }
}
