/** The remote cache: an HTTP server that fills the local cache, and is filled from it. */
@NullMarked
package io.fatbin.cuda.engine.remote;

import org.jspecify.annotations.NullMarked;
