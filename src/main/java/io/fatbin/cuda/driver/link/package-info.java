/** The linker wrapper: a device link where the inputs need one, and then the host link. */
@NullMarked
package io.fatbin.cuda.driver.link;

import org.jspecify.annotations.NullMarked;
