/** What a goal does, without Maven: building a module's outputs, testing, embedding and packing. */
@NullMarked
package io.fatbin.cuda.build;

import org.jspecify.annotations.NullMarked;
