/** Finds where a source could tell GPU archs apart, so that the others can share a front end. */
@NullMarked
package io.fatbin.cuda.driver.arch;

import org.jspecify.annotations.NullMarked;
