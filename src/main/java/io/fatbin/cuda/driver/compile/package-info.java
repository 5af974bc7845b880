/** What the compilers' command lines have in common: paths, the CUID, and their interface. */
@NullMarked
package io.fatbin.cuda.driver.compile;

import org.jspecify.annotations.NullMarked;
