package io.fatbin.cuda.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The shortcuts of a program that works in two parts, of which the second writes the output. Both
 * are taken, or neither.
 *
 * @param accepts a check of the output, besides that of the second part
 */
public record ShortcutPair(Shortcut first, Shortcut second, Predicate<byte[]> accepts)
    implements Shortcut {
  @Override
  public String influence() {
    return first.influence() + second.influence();
  }

  @Override
  public void announce(boolean again) {
    first.announce(again);
    second.announce(again);
  }

  @Override
  public Move next(List<Optional<Aid>> answers) throws IOException {
    int used = 0;
    Move early = first.next(List.of());
    while (early instanceof Ask && used < answers.size()) {
      early = first.next(answers.subList(0, ++used));
    }
    if (!(early instanceof Take one)) {
      return early;
    }
    Move late = second.next(answers.subList(used, answers.size()));
    return late instanceof Take two ? both(one, two) : late;
  }

  private Take both(Take one, Take two) {
    List<String> arguments = new ArrayList<>(one.arguments());
    arguments.addAll(two.arguments());
    List<Snapshot> sources = new ArrayList<>(one.aid().sources());
    sources.addAll(two.aid().sources());
    return new Take(
        arguments,
        new Aid(two.aid().file(), two.aid().log(), sources),
        new Rivals(
            one.rivals().name() + two.rivals().name(),
            () -> {
              List<Path> paths = new ArrayList<>(one.rivals().paths().get());
              paths.addAll(two.rivals().paths().get());
              return paths;
            }),
        two.accepts().and(accepts),
        two.plainLog());
  }
}
