/** GPU architectures, and the lists of them that {@code gpuArchs} gives. */
@NullMarked
package io.fatbin.cuda.model.gpu;

import org.jspecify.annotations.NullMarked;
