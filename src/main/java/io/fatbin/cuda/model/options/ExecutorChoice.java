package io.fatbin.cuda.model.options;

/** Where compile jobs run. */
public enum ExecutorChoice {
  LOCAL,
  SLURM
}
