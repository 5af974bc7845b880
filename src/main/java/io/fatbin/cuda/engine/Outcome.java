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
record Outcome(
    String recipe,
    List<String> snapshots,
    List<Product> products,
    String log,
    long millis,
    String session) {

  /** One output. */
  record Product(Path path, String digest, boolean executable) {}

  void write(DataOutputStream out) throws IOException {
    out.writeUTF(recipe);
    out.writeInt(snapshots.size());
    for (String id : snapshots) {
      out.writeUTF(id);
    }
    out.writeInt(products.size());
    for (Product product : products) {
      out.writeUTF(product.path().toString());
      out.writeUTF(product.digest());
      out.writeBoolean(product.executable());
    }
    SealedFile.writeText(out, log);
    out.writeLong(millis);
    out.writeUTF(session);
  }

  static Outcome read(DataInputStream in) throws IOException {
    return new Outcome(
        in.readUTF(),
        SealedFile.readList(in, data -> data.readUTF()),
        SealedFile.readList(
            in, data -> new Product(Path.of(data.readUTF()), data.readUTF(), data.readBoolean())),
        SealedFile.readText(in),
        in.readLong(),
        in.readUTF());
  }
}
