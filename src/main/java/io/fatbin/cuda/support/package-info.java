/** Errors, messages and small helpers that every other package may use. */
@NullMarked
package io.fatbin.cuda.support;

import org.jspecify.annotations.NullMarked;
