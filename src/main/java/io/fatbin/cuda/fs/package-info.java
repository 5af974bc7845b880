/** Files: scanning, locking, atomic writes, and the stamps and digests that show a change. */
@NullMarked
package io.fatbin.cuda.fs;

import org.jspecify.annotations.NullMarked;
