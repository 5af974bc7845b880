/** Turns a request into actions, as clang's driver does, and actions into the engine's jobs. */
@NullMarked
package io.fatbin.cuda.driver;

import org.jspecify.annotations.NullMarked;
