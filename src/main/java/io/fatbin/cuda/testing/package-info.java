/** Runs native tests, here or from a bundle, and reports on them as Surefire does. */
@NullMarked
package io.fatbin.cuda.testing;

import org.jspecify.annotations.NullMarked;
