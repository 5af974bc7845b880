package io.fatbin.cuda.engine.state;

import io.fatbin.cuda.fs.ChecksummedFile;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A successful run of a task, as the build state and the cache keep it.
 *
 * @param snapshots the IDs of its inputs' snapshots: the declared inputs, then the discovered ones
 * @param round if not empty, the ID of the one round for which this result holds
 */
public record JobResult(
    String commandDigest,
    List<String> snapshots,
    List<OutputFile> outputs,
    String log,
    long millis,
    String round) {

  /** One output. */
  public record OutputFile(Path path, String digest, boolean executable) {
    private static OutputFile read(DataInputStream in) throws IOException {
      return new OutputFile(Path.of(in.readUTF()), in.readUTF(), in.readBoolean());
    }
  }

  /** The IDs of the snapshots of its discovered inputs. */
  public List<String> discovered() {
    return snapshots.subList(1, snapshots.size());
  }

  public void write(DataOutputStream out) throws IOException {
    out.writeUTF(commandDigest);
    ChecksummedFile.writeList(out, snapshots, (id, to) -> to.writeUTF(id));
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

  public static JobResult read(DataInputStream in) throws IOException {
    return new JobResult(
        in.readUTF(),
        ChecksummedFile.readList(in, data -> data.readUTF()),
        ChecksummedFile.readList(in, OutputFile::read),
        ChecksummedFile.readText(in),
        in.readLong(),
        in.readUTF());
  }
}
