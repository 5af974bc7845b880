/** What a module publishes: the zip and its build record. */
@NullMarked
package io.fatbin.cuda.artifact;

import org.jspecify.annotations.NullMarked;
