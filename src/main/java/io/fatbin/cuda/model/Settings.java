package io.fatbin.cuda.model;

import java.nio.file.Path;

/**
 * How a build runs. None of this changes what it produces.
 *
 * @param cacheSize in bytes
 */
public record Settings(
    int jobs,
    Path cacheDirectory,
    long cacheSize,
    boolean cache,
    boolean preambles,
    boolean verbose,
    boolean explain) {}
