/** The HTML page about a build: its kernels, its images and its timeline. */
@NullMarked
package io.fatbin.cuda.report;

import org.jspecify.annotations.NullMarked;
