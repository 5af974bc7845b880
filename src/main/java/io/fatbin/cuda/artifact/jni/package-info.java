/** A Java module's native methods: their C headers, and the check that a library has them. */
@NullMarked
package io.fatbin.cuda.artifact.jni;

import org.jspecify.annotations.NullMarked;
