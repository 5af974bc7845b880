/** The user's flags: those that are refused, and those that were written for nvcc. */
@NullMarked
package io.fatbin.cuda.driver.flags;

import org.jspecify.annotations.NullMarked;
