package io.fatbin.cuda.model;

import java.util.List;
import java.nio.file.Path;
/**
 * How a module's native tests are built, besides the module's own settings.
 *
 * @param packages conda-forge's
 */
public record TestSettings(Path directory, List<String> libraries, List<String> packages) {}
