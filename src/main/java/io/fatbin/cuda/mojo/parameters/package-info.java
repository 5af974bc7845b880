/** Reads and checks the pom's parameters and executions, and turns them into requests. */
@NullMarked
package io.fatbin.cuda.mojo.parameters;

import org.jspecify.annotations.NullMarked;
