/** Reads and patches the files that compilers make: ELF, archives, fatbins and offload packages. */
@NullMarked
package io.fatbin.cuda.binary;

import org.jspecify.annotations.NullMarked;
