package io.fatbin.cuda.engine.remote;

import io.fatbin.cuda.engine.state.ActionKey;
import io.fatbin.cuda.engine.state.JobResult;
import io.fatbin.cuda.fs.ChecksummedFile;
import io.fatbin.cuda.fs.Snapshot;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * An outcome as a remote cache holds it: whole, and with no word of where a machine's own cache
 * lies.
 *
 * @param discovered its discovered inputs; the declared ones are in the entry's key
 * @param blobs the server's names for its products
 */
record RemoteEntry(JobResult result, List<Snapshot> discovered, List<String> blobs) {
  private static final int KEPT = 8;

  static byte[] encode(String key, List<RemoteEntry> entries) throws IOException {
    List<RemoteEntry> kept = entries.subList(0, Math.min(KEPT, entries.size()));
    return ChecksummedFile.seal(
        out -> {
          out.writeUTF(key);
          out.writeInt(kept.size());
          for (RemoteEntry entry : kept) {
            entry.result.write(out);
            out.writeInt(entry.discovered.size());
            for (Snapshot snapshot : entry.discovered) {
              snapshot.write(out);
            }
            for (String blob : entry.blobs) {
              out.writeUTF(blob);
            }
          }
        });
  }

  /** Empty if the bytes are damaged, or are another key's. */
  static Optional<List<RemoteEntry>> decode(String key, byte[] bytes) {
    return ChecksummedFile.open(
        bytes,
        in -> {
          if (!in.readUTF().equals(key)) {
            throw new IOException("another key");
          }
          return ChecksummedFile.readList(in, RemoteEntry::read);
        });
  }

  private static RemoteEntry read(DataInputStream in) throws IOException {
    JobResult result = JobResult.read(in);
    List<Snapshot> discovered = ChecksummedFile.readList(in, Snapshot::read);
    List<String> blobs = new ArrayList<>();
    while (blobs.size() < result.outputs().size()) {
      blobs.add(in.readUTF());
    }
    return new RemoteEntry(result, discovered, blobs);
  }

  RemoteEntry respelled(UnaryOperator<String> spelling) {
    return new RemoteEntry(
        result, discovered.stream().map(snapshot -> snapshot.respelled(spelling)).toList(), blobs);
  }

  List<String> inputIds() {
    return discovered.stream().map(Snapshot::id).toList();
  }

  /** The outcome, as if the attempt had run here. */
  JobResult of(ActionKey action) {
    List<String> snapshots = new ArrayList<>(List.of(action.declared().id()));
    snapshots.addAll(inputIds());
    return new JobResult(
        action.commandDigest(), snapshots, result.outputs(), result.log(), result.millis(), "");
  }
}
