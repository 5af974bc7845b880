/** Finds the CUDA toolkit or ROCm, its programs, and the GPU archs to build for. */
@NullMarked
package io.fatbin.cuda.toolchain.toolkit;

import org.jspecify.annotations.NullMarked;
