/** What goes into a link: its objects, and the libraries that names resolve to. */
@NullMarked
package io.fatbin.cuda.driver.link.inputs;

import org.jspecify.annotations.NullMarked;
