/**
 * Runs a graph of jobs so that an incremental build equals a clean one. It knows nothing of CUDA.
 *
 * <p>{@link Engine} first checks the no-op manifest, which holds the stamp of every file that the
 * last run looked at. If all are unchanged, no graph is built. Otherwise {@link Scheduler} takes
 * each job whose inputs are ready, and tries in turn: whether it is up to date in this folder; the
 * local action cache; the remote cache; running it, by its fast path if it has one. A job whose
 * output comes out the same does not make its consumers run. A later goal of the same round takes
 * the jobs that an {@link EarlierRun} has finished as they are, if no file has changed since.
 *
 * <p>A job's key is the digest of its command and its declared inputs. Its result also names the
 * inputs that were discovered while it ran: the files that it read, and as negative dependencies
 * the paths at which a new file would change it. A result is used only if all of these still match.
 *
 * <p>The invariants:
 *
 * <ul>
 *   <li>An output is whole or absent: it is written under another name, and then renamed.
 *   <li>A result is kept only if no input changed while its job ran.
 *   <li>State and cache files are disposable. One that is damaged or of another version is a miss.
 *   <li>A fast path gives the plain command's outputs, or else the plain command runs.
 * </ul>
 */
@NullMarked
package io.fatbin.cuda.engine;

import org.jspecify.annotations.NullMarked;
