/** What goes into a Java module's jar: libraries, device images, and the class that loads them. */
@NullMarked
package io.fatbin.cuda.artifact.jar;

import org.jspecify.annotations.NullMarked;
