/** The Maven goals. Each reads its parameters, calls {@code build}, and reports to Maven. */
@NullMarked
package io.fatbin.cuda.mojo;

import org.jspecify.annotations.NullMarked;
