package io.fatbin.cuda.driver.clang;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.driver.device.IrText;
import io.fatbin.cuda.engine.Command;
import io.fatbin.cuda.engine.FastPath;
import io.fatbin.cuda.engine.HelperOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * OpenMP's device pass, without the pass for the host that clang's driver begins it with. The
 * device's front end needs only the host's list of regions, which the host's own job has written.
 *
 * <p>That list names each source by its inode. If it was made from another copy of a source, or a
 * preamble has renamed a function, clang drops regions without a word; so the output is checked.
 *
 * @param direct the front end's command
 * @param preambles that command's own shortcut
 * @param hostIr the host's IR as text, by its absolute path
 */
record OpenMpFastPath(Command direct, @Nullable FastPath preambles, Path hostIr)
    implements FastPath {
  @Override
  public String keyPart() {
    return preambles == null ? "" : preambles.keyPart();
  }

  @Override
  public void announce(boolean again) {
    if (preambles != null) {
      preambles.announce(again);
    }
  }

  @Override
  public Decision next(List<Optional<HelperOutput>> answers) throws IOException {
    Decision move = preambles == null ? new Plain() : preambles.next(answers);
    if (move instanceof NeedsHelper) {
      return move;
    }
    return (move instanceof Shortened take ? take : Shortened.UNCHANGED).of(direct, this::fitsHost);
  }

  private boolean fitsHost(byte[] deviceIr) {
    try {
      String host = Files.readString(hostIr, ISO_8859_1);
      return IrText.kernels(new String(deviceIr, ISO_8859_1)) == IrText.regions(host)
          && !IrText.listsVariablesByInode(host);
    } catch (IOException gone) {
      return false;
    }
  }
}
