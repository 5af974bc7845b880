/** Runs native tests, and reports on them as Surefire does. */
@NullMarked
package io.fatbin.cuda.testing;

import org.jspecify.annotations.NullMarked;
