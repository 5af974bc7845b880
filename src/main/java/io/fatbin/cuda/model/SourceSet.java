package io.fatbin.cuda.model;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some sources with settings of their own.
 *
 * @param directory a further source root, or null for sources of the main one
 * @param language null if each file's name tells it
 */
public record SourceSet(
    @Nullable Path directory,
    List<String> includes,
    List<String> excludes,
    @Nullable Language language,
    List<String> defines,
    List<String> compilerArgs) {}
