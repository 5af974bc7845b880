package io.fatbin.cuda.model;

import java.nio.file.Path;
import java.util.List;

/**
 * A file to compile.
 *
 * @param path as commands name it: relative to the module, unless it lies outside the project
 * @param name its path below the source directory; in a further root, with that root's path
 * @param sets those that it belongs to
 */
public record Source(Path path, String name, Language language, List<SourceSet> sets) {}
