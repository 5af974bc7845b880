/** The goals that build up to one stage of the driver's pipeline, and stop there. */
@NullMarked
package io.fatbin.cuda.mojo.stages;

import org.jspecify.annotations.NullMarked;
