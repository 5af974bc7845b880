/** Finds and describes the CUDA toolkit, the compiler and the host toolchain. */
@NullMarked
package io.fatbin.cuda.toolchain;

import org.jspecify.annotations.NullMarked;
