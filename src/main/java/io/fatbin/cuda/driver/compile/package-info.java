/** What all compilers share: the backend interface, passes, output paths and the CUID. */
@NullMarked
package io.fatbin.cuda.driver.compile;

import org.jspecify.annotations.NullMarked;
