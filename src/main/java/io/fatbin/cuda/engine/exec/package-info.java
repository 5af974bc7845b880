/** Runs jobs: worker threads, the limits on them, and the executor that starts programs. */
@NullMarked
package io.fatbin.cuda.engine.exec;

import org.jspecify.annotations.NullMarked;
