/** Reads the files that compilers make: ELF objects, archives, offload packages and PTX. */
@NullMarked
package io.fatbin.cuda.binary;

import org.jspecify.annotations.NullMarked;
