package io.fatbin.cuda.artifact;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/**
 * Writes a zip whose bytes follow from its entries alone, with Unix file modes. The JDK's writer
 * has no modes, and loading a library that has them takes longer than packing does.
 */
public final class UnixZip implements AutoCloseable {
  private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);
  private static final int RECORD_SIZE = 46;
  private static final byte UNIX = 3;
  private static final int AS_COPIED = 0;

  private final FileChannel channel;
  private final ZipOutputStream out;
  private final List<Integer> modes = new ArrayList<>();

  /** Writes a new file. */
  public static void write(Path file, List<ArtifactEntry> entries) throws IOException {
    try (UnixZip zip = new UnixZip(file)) {
      for (ArtifactEntry entry : entries) {
        zip.add(entry);
      }
    }
  }

  /** Writes a new file with the entries of another zip, and then these, which replace namesakes. */
  public static void extend(Path file, Path base, List<ArtifactEntry> entries) throws IOException {
    Set<String> names = entries.stream().map(ArtifactEntry::name).collect(Collectors.toSet());
    try (ZipFile source = new ZipFile(base.toFile());
        UnixZip zip = new UnixZip(file)) {
      for (ZipEntry entry : Collections.list(source.entries())) {
        if (names.add(entry.getName())) {
          zip.add(new ZipEntry(entry), () -> source.getInputStream(entry), AS_COPIED);
        }
      }
      for (ArtifactEntry entry : entries) {
        // Whoever scans a jar's folder looks for its entry.
        String name = entry.name();
        for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
          if (names.add(name.substring(0, slash + 1))) {
            zip.add(ArtifactEntry.ofText(name.substring(0, slash + 1), ""));
          }
        }
        zip.add(entry);
      }
    }
  }

  private UnixZip(Path file) throws IOException {
    channel =
        FileChannel.open(
            file, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE);
    out = new ZipOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
    // Packing is in every edit's way, and the higher levels save little on machine code.
    out.setLevel(Deflater.BEST_SPEED);
  }

  private void add(ArtifactEntry entry) throws IOException {
    ZipEntry header = new ZipEntry(entry.name());
    header.setTimeLocal(ENTRY_TIME);
    int fileMode = entry.executable() ? 0100755 : 0100644;
    add(header, entry.content(), header.isDirectory() ? 040755 : fileMode);
  }

  private void add(ZipEntry header, ArtifactEntry.Content content, int mode) throws IOException {
    out.putNextEntry(header);
    try (InputStream in = content.open()) {
      in.transferTo(out);
    }
    out.closeEntry();
    modes.add(mode);
  }

  /** Writes the central directory, and then each entry's system and mode into it. */
  @Override
  public void close() throws IOException {
    try (out) {
      out.flush();
      long start = channel.position();
      out.finish();
      out.flush();
      ByteBuffer directory =
          channel
              .map(FileChannel.MapMode.READ_WRITE, start, channel.position() - start)
              .order(ByteOrder.LITTLE_ENDIAN);
      int at = 0;
      for (int mode : modes) {
        if (mode != AS_COPIED) {
          directory.put(at + 5, UNIX).putInt(at + 38, mode << 16);
        }
        // A name, an extra field and a comment follow the fixed part.
        int more =
            directory.getChar(at + 28) + directory.getChar(at + 30) + directory.getChar(at + 32);
        at += RECORD_SIZE + more;
      }
    }
  }
}
