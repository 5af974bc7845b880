package io.fatbin.cuda.engine.remote;

import io.fatbin.cuda.engine.state.ActionKey;
import io.fatbin.cuda.engine.state.JobResult;
import io.fatbin.cuda.fs.ChecksummedFile;
import io.fatbin.cuda.fs.Snapshot;
import io.fatbin.cuda.support.Lists;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A job's result as the remote cache holds it: with its snapshots, and with no path into one
 * machine's local cache.
 *
 * @param discovered its discovered inputs; the declared ones are in the entry's key
 * @param blobs the server's names for its outputs
 */
record RemoteEntry(JobResult result, List<Snapshot> discovered, List<String> blobs) {
  private static final int KEPT = 8;

  static byte[] encode(String key, List<RemoteEntry> entries) throws IOException {
    List<RemoteEntry> kept = entries.subList(0, Math.min(KEPT, entries.size()));
    return ChecksummedFile.seal(out -> {
      out.writeUTF(key);
      ChecksummedFile.writeList(out, kept, RemoteEntry::write);
    });
  }

  private void write(DataOutputStream out) throws IOException {
    result.write(out);
    ChecksummedFile.writeList(out, discovered, Snapshot::write);
    for (String blob : blobs) {
      out.writeUTF(blob);
    }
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

  /** The result, as if the action had run here. */
  JobResult of(ActionKey action) {
    List<String> snapshots = Lists.concat(List.of(action.declared().id()), inputIds());
    return new JobResult(
        action.commandDigest(), snapshots, result.outputs(), result.log(), result.millis(), "");
  }
}
