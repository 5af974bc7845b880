package io.fatbin.cuda.engine.graph;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A faster way to a command's outputs, through the results of helper commands.
 *
 * <p>It is followed only for a command that has to run. If a helper or the shortened command fails,
 * the plain command runs. Its methods are called from one thread; the functions of a {@link
 * Shortened} from a worker.
 */
public interface FastPath {
  /** What of the fast path shows in the outputs, and so is in the command's key. Mostly empty. */
  default String keyPart() {
    return "";
  }

  /**
   * Says that the command has to run. Every command that is ready is announced before the first
   * call to {@link #next}.
   *
   * @param earlier its first output, if it has run before in this folder with the same command
   *     digest
   */
  default void announce(@Nullable Path earlier) {}

  /** For {@code explain}: what the last call to {@link #next} has decided, and why. */
  default String explanation() {
    return "";
  }

  /**
   * What to do, given the answers to this fast path's earlier {@link NeedsHelper}s, in order. It
   * takes only those, so one fast path can build on another.
   */
  Decision next(Iterator<Optional<HelperOutput>> answers) throws IOException;

  /** What a fast path wants next. */
  sealed interface Decision permits NeedsHelper, Shortened, Batchable, Plain {}

  /**
   * Asks for a helper's one output.
   *
   * @param base the helper output that the helper builds on
   * @param make whether to run the helper if the cache lacks its result
   * @param patch changes the output before it is cached, alike in every request for this helper
   */
  record NeedsHelper(Command helper, @Nullable HelperOutput base, boolean make, Patch patch)
      implements Decision {
    public NeedsHelper(Command helper, @Nullable HelperOutput base, boolean make) {
      this(helper, base, make, _ -> {});
    }
  }

  /** Changes a file in place. */
  @FunctionalInterface
  interface Patch {
    void apply(Path file) throws IOException;
  }

  /**
   * Runs another form of the command.
   *
   * @param shadowing where a file would make the plain command read other files than the helper did
   * @param acceptsInputs whether the files that it read, besides the helper's, suit the fast path
   * @param doubt why the first output may not be as good as the plain command's; else empty
   * @param plainLog turns what it prints into what the plain command would have
   */
  record Shortened(
      UnaryOperator<Command> shorten,
      @Nullable HelperOutput helperOutput,
      ShadowingPaths shadowing,
      Predicate<Collection<Path>> acceptsInputs,
      Function<Path, String> doubt,
      UnaryOperator<String> plainLog)
      implements Decision {
    /** The command as it is, which may read a helper's output. */
    public static Shortened unchanged(@Nullable HelperOutput base) {
      ShadowingPaths none = new ShadowingPaths("", List::of);
      return new Shortened(plain -> plain, base, none, read -> true, output -> "", log -> log);
    }

    /** A way that needs no helper. */
    public static Shortened by(
        UnaryOperator<Command> shorten, Predicate<Collection<Path>> acceptsInputs) {
      return new Shortened(
          shorten, null, new ShadowingPaths("", List::of), acceptsInputs, output -> "", log -> log);
    }

    /** This way and its checks, with another form of the command. */
    public Shortened to(Command shortened) {
      return new Shortened(_ -> shortened, helperOutput, shadowing, acceptsInputs, doubt, plainLog);
    }

    /** This way, applied to another command with the same outputs. */
    public Shortened of(Command other) {
      return to(shorten.apply(other));
    }

    /** This way, with one more check of the output. */
    public Shortened checking(Function<Path, String> check) {
      Function<Path, String> both = output -> doubt.apply(output) + check.apply(output);
      return new Shortened(shorten, helperOutput, shadowing, acceptsInputs, both, plainLog);
    }
  }

  /** As its way, which may wait to be run together with others that have the same batcher. */
  record Batchable(Shortened way, Batcher batcher) implements Decision {}

  /**
   * Negative dependencies: paths at which no file may be. They are costly to list, so the cache
   * keeps them.
   *
   * @param name equal only for the same paths
   */
  record ShadowingPaths(String name, Supplier<Collection<Path>> paths) {}

  /** Runs the command as it is. */
  record Plain() implements Decision {}
}
