/** Nvcc's steps for CUDA sources, and GCC's command lines for the others. */
@NullMarked
package io.fatbin.cuda.driver.nvcc;

import org.jspecify.annotations.NullMarked;
