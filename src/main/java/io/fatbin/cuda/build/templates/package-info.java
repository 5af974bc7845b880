/** Makes headers and sources from templates, as CMake's {@code configure_file} does. */
@NullMarked
package io.fatbin.cuda.build.templates;

import org.jspecify.annotations.NullMarked;
