package io.fatbin.cuda.driver.clang;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.driver.device.IrText;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.fs.FileText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A fast path for OpenMP's device pass that skips the host pass which clang's driver runs first.
 * The device's front end needs only the host's list of regions, which the host's own job has
 * written.
 *
 * <p>That list names each source by its inode. If it was made from another copy of a source, or a
 * preamble has renamed a function, clang drops regions without a word; so the output is checked.
 *
 * @param direct the front end's command
 * @param preambles that command's own fast path, through precompiled headers
 * @param hostIr the host's IR as text, by its absolute path
 */
record OpenMpFastPath(Command direct, @Nullable FastPath preambles, Path hostIr)
    implements FastPath {
  @Override
  public String keyPart() {
    return preambles == null ? "" : preambles.keyPart();
  }

  @Override
  public void announce(@Nullable Path earlier) {
    if (preambles != null) {
      preambles.announce(earlier);
    }
  }

  @Override
  public String explanation() {
    return preambles == null ? "" : preambles.explanation();
  }

  @Override
  public Decision next(Iterator<Optional<HelperOutput>> answers) throws IOException {
    Decision decision = preambles == null ? new Plain() : preambles.next(answers);
    if (decision instanceof NeedsHelper) {
      return decision;
    }
    String host;
    try {
      host = Files.readString(hostIr, ISO_8859_1);
    } catch (NoSuchFileException _) {
      // Helper outputs are also requested ahead of time, while the host's job still runs.
      return new Plain();
    }
    long regions = IrText.regions(host);
    return IrText.listsVariablesByInode(host)
        ? new Plain()
        : (decision instanceof Shortened way ? way : Shortened.unchanged(null))
            .of(direct)
            .checking(ir ->
                IrText.kernels(FileText.bytesOf(ir)) == regions
                    ? ""
                    : "clang has dropped a target region");
  }
}
