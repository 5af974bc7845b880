package io.fatbin.cuda.engine;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A successful run of a task, as the build state and the cache keep it.
 *
 * @param snapshots the IDs of its inputs' snapshots: the declared inputs, then the discovered ones
 * @param session if not empty, the one build for which this outcome holds
 */
record JobResult(
    String commandDigest,
    List<String> snapshots,
    List<OutputFile> outputs,
    String log,
    long millis,
    String round) {

  /** One output. */
  record OutputFile(Path path, String digest, boolean executable) {}

  void write(DataOutputStream out) throws IOException {
    out.writeUTF(commandDigest);
    out.writeInt(snapshots.size());
    for (String id : snapshots) {
      out.writeUTF(id);
    }
    out.writeInt(outputs.size());
    for (OutputFile output : outputs) {
      out.writeUTF(output.path().toString());
      out.writeUTF(output.digest());
      out.writeBoolean(output.executable());
    }
    ChecksummedFile.writeText(out, log);
    out.writeLong(millis);
    out.writeUTF(round);
  }

  static JobResult read(DataInputStream in) throws IOException {
    return new JobResult(
        in.readUTF(),
        ChecksummedFile.readList(in, data -> data.readUTF()),
        ChecksummedFile.readList(
            in,
            data -> new OutputFile(Path.of(data.readUTF()), data.readUTF(), data.readBoolean())),
        ChecksummedFile.readText(in),
        in.readLong(),
        in.readUTF());
  }
}
