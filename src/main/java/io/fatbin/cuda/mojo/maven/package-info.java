/** What the goals need of Maven: its log, its session, dependencies, and attaching artifacts. */
@NullMarked
package io.fatbin.cuda.mojo.maven;

import org.jspecify.annotations.NullMarked;
