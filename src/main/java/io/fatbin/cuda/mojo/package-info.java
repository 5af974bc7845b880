/** The goals. They bind parameters into a request, and are all that knows of Maven. */
@NullMarked
package io.fatbin.cuda.mojo;

import org.jspecify.annotations.NullMarked;
