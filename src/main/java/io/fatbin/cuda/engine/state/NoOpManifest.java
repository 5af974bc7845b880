package io.fatbin.cuda.engine.state;

import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.engine.graph.RunSummary;
import io.fatbin.cuda.fs.ChecksummedFile;
import io.fatbin.cuda.fs.FileStamp;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes a no-op build fast: it holds the stamp of every file that a plan's last run looked at.
 * While those stay the same, an up-to-date build need not even make its graph.
 */
public final class NoOpManifest {
  private NoOpManifest() {}

  public static void write(
      Path file,
      String plan,
      List<MissingFiles> missing,
      Map<Path, FileStamp> stamps,
      RunSummary summary)
      throws IOException {
    ChecksummedFile.write(
        file,
        out -> {
          out.writeUTF(plan);
          ChecksummedFile.writeList(out, missing, MissingFiles::write);
          out.writeInt(stamps.size());
          for (Map.Entry<Path, FileStamp> entry : stamps.entrySet()) {
            ChecksummedFile.writeText(out, entry.getKey().toString());
            entry.getValue().write(out);
          }
          out.writeInt(summary.jobs());
          out.writeInt(summary.messages().size());
          for (RunSummary.Message message : summary.messages()) {
            out.writeUTF(message.label().verb());
            out.writeUTF(message.label().subject());
            out.writeUTF(message.label().variant());
            ChecksummedFile.writeText(out, message.text());
            out.writeInt(message.exitCode());
          }
        });
  }

  /** The summary of an up-to-date run, if the manifest still holds. */
  public static Optional<RunSummary> check(Path file, String plan, Path directory) {
    ChecksummedFile.Decoder<Optional<RunSummary>> decoder =
        in -> {
          boolean holds = in.readUTF().equals(plan) && unchanged(in, directory);
          return holds ? Optional.of(summary(in)) : Optional.empty();
        };
    return ChecksummedFile.read(file, decoder).orElse(Optional.empty());
  }

  private static boolean unchanged(DataInputStream in, Path directory) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      if (!MissingFiles.read(in).hold(directory)) {
        return false;
      }
    }
    for (int left = in.readInt(); left > 0; left--) {
      Path path = directory.resolve(ChecksummedFile.readText(in));
      FileStamp then = FileStamp.read(in);
      if (!then.sameAs(then.isFile() ? FileStamp.read(path) : FileStamp.of(path))) {
        return false;
      }
    }
    return true;
  }

  private static RunSummary summary(DataInputStream in) throws IOException {
    return new RunSummary(0, 0, in.readInt(), ChecksummedFile.readList(in, NoOpManifest::message));
  }

  private static RunSummary.Message message(DataInputStream in) throws IOException {
    Label label = new Label(in.readUTF(), in.readUTF(), in.readUTF());
    return new RunSummary.Message(label, ChecksummedFile.readText(in), in.readInt());
  }
}
