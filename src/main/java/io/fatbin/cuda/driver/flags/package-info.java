/** Parses the user's flags, refuses those that the plugin sets, and translates nvcc's. */
@NullMarked
package io.fatbin.cuda.driver.flags;

import org.jspecify.annotations.NullMarked;
