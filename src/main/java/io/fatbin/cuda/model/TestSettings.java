package io.fatbin.cuda.model;

import java.nio.file.Path;
import java.util.List;

/**
 * How a module's native tests are built, besides the module's own settings.
 *
 * @param packages conda-forge's
 * @param perSource whether each source with a framework's cases becomes a program
 */
public record TestSettings(
    Path directory,
    List<String> includes,
    List<String> excludes,
    List<String> compilerArgs,
    List<String> libraries,
    List<String> packages,
    boolean perSource) {}
