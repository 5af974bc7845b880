package io.fatbin.cuda.engine.state;

import io.fatbin.cuda.engine.graph.Task;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.FileHashCache;
import io.fatbin.cuda.fs.Snapshot;

/**
 * What identifies one run of a task: its command, and the content of its declared inputs. The cache
 * key and the reason to run it both follow from this.
 */
public record ActionKey(Task task, String commandDigest, Snapshot declared) {
  public static ActionKey of(Task task, String version, FileHashCache files) {
    return new ActionKey(
        task, version + task.commandDigest(), Snapshot.ofContents(task.inputs(), files));
  }

  public String key() {
    return new Digest().add(commandDigest).add(declared.id()).finish();
  }
}
