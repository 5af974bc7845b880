/** The local cache, which all of a user's builds share: job results and tools' answers. */
@NullMarked
package io.fatbin.cuda.engine.cache;

import org.jspecify.annotations.NullMarked;
