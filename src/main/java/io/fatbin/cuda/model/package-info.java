/** The values that describe a build: the request, the project, its sources and the build record. */
@NullMarked
package io.fatbin.cuda.model;

import org.jspecify.annotations.NullMarked;
