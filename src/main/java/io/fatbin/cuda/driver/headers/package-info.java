/** What a compile reads: the header search, exact dependencies, and precompiled preambles. */
@NullMarked
package io.fatbin.cuda.driver.headers;

import org.jspecify.annotations.NullMarked;
