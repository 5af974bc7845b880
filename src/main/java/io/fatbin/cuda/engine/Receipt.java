package io.fatbin.cuda.engine;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Proof that a plan is fully built: the stamp of every file that its last run looked at. While
 * those stay the same, an up-to-date build need not even make its graph.
 */
final class Receipt {
  private Receipt() {}

  static void write(
      Path file, String plan, List<Absences> absences, Map<Path, Stamp> stamps, Summary summary)
      throws IOException {
    SealedFile.write(
        file,
        out -> {
          out.writeUTF(plan);
          out.writeInt(absences.size());
          for (Absences each : absences) {
            each.write(out);
          }
          out.writeInt(stamps.size());
          for (Map.Entry<Path, Stamp> entry : stamps.entrySet()) {
            SealedFile.writeText(out, entry.getKey().toString());
            entry.getValue().write(out);
          }
          out.writeInt(summary.jobs());
          out.writeInt(summary.messages().size());
          for (Summary.Message message : summary.messages()) {
            out.writeUTF(message.label().verb());
            out.writeUTF(message.label().subject());
            out.writeUTF(message.label().variant());
            SealedFile.writeText(out, message.text());
            out.writeInt(message.exitCode());
          }
        });
  }

  /** The summary of an up-to-date run, if the receipt still holds. */
  static Optional<Summary> check(Path file, String plan, Path directory) {
    return SealedFile.<Optional<Summary>>read(
            file,
            in ->
                in.readUTF().equals(plan) && unchanged(in, directory)
                    ? Optional.of(summary(in))
                    : Optional.empty())
        .orElse(Optional.empty());
  }

  private static boolean unchanged(DataInputStream in, Path directory) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      if (!Absences.read(in).hold(directory)) {
        return false;
      }
    }
    for (int left = in.readInt(); left > 0; left--) {
      Path path = directory.resolve(SealedFile.readText(in));
      Stamp then = Stamp.read(in);
      if (!then.sameAs(then.isFile() ? Stamp.read(path) : Stamp.of(path))) {
        return false;
      }
    }
    return true;
  }

  private static Summary summary(DataInputStream in) throws IOException {
    return new Summary(
        0,
        0,
        in.readInt(),
        SealedFile.readList(
            in,
            data ->
                new Summary.Message(
                    new Label(data.readUTF(), data.readUTF(), data.readUTF()),
                    SealedFile.readText(data),
                    data.readInt())));
  }
}
