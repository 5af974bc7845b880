/** Finds a clang that suits the toolkit, and knows where it differs from nvcc. */
@NullMarked
package io.fatbin.cuda.toolchain.clang;

import org.jspecify.annotations.NullMarked;
