/** Finds the headers that a compile depends on, from depfiles and by scanning directives. */
@NullMarked
package io.fatbin.cuda.driver.includes;

import org.jspecify.annotations.NullMarked;
