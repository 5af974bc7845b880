/** What the user is told when a build fails: the tools' diagnostics, the cause and a remedy. */
@NullMarked
package io.fatbin.cuda.build.errors;

import org.jspecify.annotations.NullMarked;
