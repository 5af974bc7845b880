package io.fatbin.cuda.driver.pch;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.fatbin.cuda.binary.Bitstream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;

/**
 * Clang loads a precompiled header's declarations on demand, except those of two lists, which it
 * reads at the end of every source. That is half the time of a small source's pass. For the
 * toolchain's headers, neither list can give a diagnostic. The numbers are those of clang's {@code
 * ASTBitCodes.h}.
 */
final class EagerRecords {
  private static final byte[] MAGIC = {'C', 'P', 'C', 'H'};
  private static final int AST_BLOCK_ID = 8;

  /** For warnings about unused functions, which a system header does not get. */
  private static final int UNUSED_FILESCOPED_DECLS = 17;

  /**
   * The functions from which clang follows calls, to report those to the wrong side. It starts at
   * none that is inline, and the toolchain's others call nothing of the project's.
   */
  private static final int DECLS_TO_CHECK_FOR_DEFERRED_DIAGS = 64;

  private EagerRecords() {}

  /** Hides the two lists in a precompiled header, which may be too large for the heap. */
  static void hideIn(Path pch) throws IOException {
    try (FileChannel channel = FileChannel.open(pch, READ, WRITE)) {
      ByteBuffer bytes = channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size());
      // With -gmodules, it is wrapped in an object.
      if (bytes.mismatch(ByteBuffer.wrap(MAGIC)) == MAGIC.length) {
        new Bitstream(bytes)
            .hideRecords(
                AST_BLOCK_ID, Set.of(UNUSED_FILESCOPED_DECLS, DECLS_TO_CHECK_FOR_DEFERRED_DIAGS));
      }
    }
  }
}
