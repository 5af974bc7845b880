/** Puts a toolkit, a compiler and a host toolchain that suit each other together. */
@NullMarked
package io.fatbin.cuda.toolchain;

import org.jspecify.annotations.NullMarked;
