/** Clang's command lines: for C and C++, CUDA, HIP and OpenMP. */
@NullMarked
package io.fatbin.cuda.driver.clang;

import org.jspecify.annotations.NullMarked;
