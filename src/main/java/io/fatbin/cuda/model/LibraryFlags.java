package io.fatbin.cuda.model;

import java.nio.file.Path;
import java.util.List;

/**
 * What it takes to compile and link with some third-party libraries.
 *
 * @param folders where the libraries lie
 * @param linker the link's flags other than {@code -l} and {@code -L}
 */
public record LibraryFlags(
    List<String> compiler, List<String> libraries, List<Path> folders, List<String> linker) {}
