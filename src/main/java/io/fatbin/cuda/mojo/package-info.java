/**
 * The goals. Each reads its parameters, hands the work to {@code build}, and tells Maven the
 * result.
 */
@NullMarked
package io.fatbin.cuda.mojo;

import org.jspecify.annotations.NullMarked;
