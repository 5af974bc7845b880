/** Finds the headers that a source includes before its first code, without a preprocessor. */
@NullMarked
package io.fatbin.cuda.driver.pch.prefix;

import org.jspecify.annotations.NullMarked;
