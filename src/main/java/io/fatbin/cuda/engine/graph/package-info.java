/** The kinds of jobs, and the graph that they form through their inputs and outputs. */
@NullMarked
package io.fatbin.cuda.engine.graph;

import org.jspecify.annotations.NullMarked;
