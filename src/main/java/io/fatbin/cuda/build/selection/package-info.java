/** Chooses each output's toolchain, and falls back from clang to nvcc where it must. */
@NullMarked
package io.fatbin.cuda.build.selection;

import org.jspecify.annotations.NullMarked;
