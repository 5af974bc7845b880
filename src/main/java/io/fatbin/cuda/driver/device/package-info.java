/** Device code after the front end: rewriting IR and PTX, the toolkit's tools, and the checks. */
@NullMarked
package io.fatbin.cuda.driver.device;

import org.jspecify.annotations.NullMarked;
