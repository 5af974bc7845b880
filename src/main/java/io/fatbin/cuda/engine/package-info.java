/** Runs a graph of jobs: scheduling, processes, up-to-date state and the cache. Knows no CUDA. */
@NullMarked
package io.fatbin.cuda.engine;

import org.jspecify.annotations.NullMarked;
