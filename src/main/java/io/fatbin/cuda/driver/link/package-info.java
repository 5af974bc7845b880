/** The link: device links where the inputs need them, then the host link or the archive. */
@NullMarked
package io.fatbin.cuda.driver.link;

import org.jspecify.annotations.NullMarked;
