package io.fatbin.cuda.model.options;

/** How much debug information host and device code carry. */
public enum DebugInfo {
  NONE,
  LINES,
  /** All of the host's, and the lines of optimized device code. */
  HOST,
  FULL
}
