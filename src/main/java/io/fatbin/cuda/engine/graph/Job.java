package io.fatbin.cuda.engine.graph;

import java.nio.file.Path;
import java.util.List;

/** A node of the build graph. It waits for the jobs whose outputs are its inputs. */
public sealed interface Job permits Task, DynamicJob {
  Label label();

  List<Path> inputs();

  /** Never empty: the first output is the job's identity from one build to the next. */
  List<Path> outputs();
}
