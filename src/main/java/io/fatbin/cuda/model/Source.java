package io.fatbin.cuda.model;

import java.nio.file.Path;

/**
 * A file to compile.
 *
 * @param path as commands name it: relative to the module, unless it lies outside the project
 * @param name its path below the source directory
 */
public record Source(Path path, String name, Language language) {}
