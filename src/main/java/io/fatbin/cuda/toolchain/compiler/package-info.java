/** Finds nvcc, GCC and the host's linker, and asks a compiler what it would run. */
@NullMarked
package io.fatbin.cuda.toolchain.compiler;

import org.jspecify.annotations.NullMarked;
