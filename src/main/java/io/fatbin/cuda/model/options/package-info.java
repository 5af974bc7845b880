/** The values of the parameters that choose among a few words. */
@NullMarked
package io.fatbin.cuda.model.options;

import org.jspecify.annotations.NullMarked;
