/**
 * Precompiled headers (PCH), which the manual calls preambles, so that clang parses shared headers
 * once and not in every pass of every source.
 *
 * <p>{@code IncludePrefixScanner} finds the toolchain's headers that a source includes before its
 * first code. {@link PreambleTree} merges these prefixes; the path from its root to a source is a
 * chain of PCHs, each built on the one before. For a pass that has to run, {@link PreamblePlanner}
 * makes the PCHs of the chain that save more time than they cost, and compiles with the last that
 * {@link PreambleValidator} accepts. {@link PreambleOutputCheck} then inspects the output.
 *
 * <p>{@link ProjectPreambles} continues each chain with the project's own headers, which {@code
 * WholeHeaders} collects and {@link ProjectPreambleCheck} guards.
 *
 * <p>The invariants:
 *
 * <ul>
 *   <li>A PCH never changes the program. In any doubt, and on any error, the plain command runs.
 *   <li>A PCH holds only headers that the source would have included before its first code, and
 *       none that mentions a macro which the source has set or tested by then.
 *   <li>A PCH that changes an output's bytes, as Thrust's does, is always used and is part of the
 *       job's key. No other is, so a result does not depend on which PCHs were in the cache.
 * </ul>
 */
@NullMarked
package io.fatbin.cuda.driver.pch;

import org.jspecify.annotations.NullMarked;
