/** What a module's earlier builds have left, from which a job is found up to date. */
@NullMarked
package io.fatbin.cuda.engine.state;

import org.jspecify.annotations.NullMarked;
