/**
 * Runs commands as steps of a Slurm allocation, on nodes that share a file system with this
 * machine.
 *
 * <p>Slurm places and starts each step. {@link Allocation} holds the nodes, {@link Steps} runs one
 * program on them, and {@link NodeCheck} makes sure that a node sees the files that this machine
 * does. Only a step's success is trusted: after any failure of the program, {@link SlurmExecutor}
 * runs the command here, so that an error is always the one that a local build would give.
 */
@NullMarked
package io.fatbin.cuda.engine.slurm;

import org.jspecify.annotations.NullMarked;
