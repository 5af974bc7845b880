/** The values that the other packages share: the request, GPU archs and the build record. */
@NullMarked
package io.fatbin.cuda.model;

import org.jspecify.annotations.NullMarked;
