package io.fatbin.cuda.driver.pch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.binary.Bitstream;
import java.util.Set;

/**
 * Clang loads a precompiled header's declarations on demand, except those of two lists, which it
 * reads at the end of every source. That is half the time of a small source's pass. For the
 * toolchain's headers, neither list can give a diagnostic. The numbers are those of clang's {@code
 * ASTBitCodes.h}.
 */
final class EagerRecords {
  private static final int AST_BLOCK_ID = 8;

  /** For warnings about unused functions, which a system header does not get. */
  private static final int UNUSED_FILESCOPED_DECLS = 17;

  /**
   * The functions from which clang follows calls, to report those to the wrong side. It starts at
   * none that is inline, and the toolchain's others call nothing of the project's.
   */
  private static final int DECLS_TO_CHECK_FOR_DEFERRED_DIAGS = 64;

  private EagerRecords() {}

  /** A precompiled header, with one character for each byte, without the two lists. */
  static String hiddenIn(String pch) {
    // With -gmodules, it is wrapped in an object.
    if (!pch.startsWith("CPCH")) {
      return pch;
    }
    byte[] bytes = pch.getBytes(ISO_8859_1);
    new Bitstream(bytes)
        .hideRecords(
            AST_BLOCK_ID, Set.of(UNUSED_FILESCOPED_DECLS, DECLS_TO_CHECK_FOR_DEFERRED_DIAGS));
    return new String(bytes, ISO_8859_1);
  }
}
