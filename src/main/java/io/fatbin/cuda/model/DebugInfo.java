package io.fatbin.cuda.model;

/** How much debug information host and device code carry. */
public enum DebugInfo {
  NONE,
  LINES,
  FULL
}
