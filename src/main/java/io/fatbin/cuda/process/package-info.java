/** Starts and stops programs, with a known environment and bounded output. */
@NullMarked
package io.fatbin.cuda.process;

import org.jspecify.annotations.NullMarked;
