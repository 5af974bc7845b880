/** What happens to device code after the compiler: the toolkit's tools, a repair and a check. */
@NullMarked
package io.fatbin.cuda.driver.device;

import org.jspecify.annotations.NullMarked;
