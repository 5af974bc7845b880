/** The device link of relocatable code, and the code that registers its result at start-up. */
@NullMarked
package io.fatbin.cuda.driver.link.device;

import org.jspecify.annotations.NullMarked;
