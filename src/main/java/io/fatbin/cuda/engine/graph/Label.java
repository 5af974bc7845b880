package io.fatbin.cuda.engine.graph;

/**
 * What the log calls a job: "compile a.cu for sm_80".
 *
 * @param variant tells apart jobs that do the same to one subject; may be empty
 */
public record Label(String verb, String subject, String variant) {
  @Override
  public String toString() {
    return verb + " " + subject + (variant.isEmpty() ? "" : " for " + variant);
  }
}
