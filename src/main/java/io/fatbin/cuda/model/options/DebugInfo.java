package io.fatbin.cuda.model.options;

/** How much debug information host and device code carry. */
public enum DebugInfo {
  NONE,
  LINES,
  FULL
}
