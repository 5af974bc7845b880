package io.fatbin.cuda.engine;

import io.fatbin.cuda.fs.FileStamp;
import java.nio.file.Path;

/** Follows the files that a round reads, so that an edit can end the round and start the next. */
public interface InputWatch {
  /** Thrown by a run whose inputs have changed, once its programs have been stopped. */
  final class Outdated extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** Is told of each path at which the engine has looked, from many threads. */
  void seen(Path file, FileStamp stamp);

  /** Whether a file has changed since the engine read it. Asked many times a second. */
  boolean isOutdated();
}
