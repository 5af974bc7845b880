package io.fatbin.cuda.driver.compile;

import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.options.CuidPolicy;
import java.util.Optional;

/**
 * Computes a source's compilation unit ID (CUID). Clang puts it into the names of file-local device
 * symbols, so that they are unique in a device link and the host can still name them. Every pass of
 * a source must get the same one.
 */
public final class Cuid {
  private static final int LENGTH = 16;

  private Cuid() {}

  /** An ID in hex digits, for where a source must have one. */
  public static String asName(Project project, Request request, Source source, String round) {
    String fallback = project.id() + request.name() + source.path().normalize();
    String id = of(project, request, source, round).orElse(fallback);
    return new Digest().add(id).finish().substring(0, LENGTH);
  }

  /**
   * A source's ID, if it has one.
   *
   * @param round a random text that all goals of one build share
   */
  static Optional<String> of(Project project, Request request, Source source, String round) {
    CuidPolicy policy = request.pipeline().cuid();
    String classifier = request.publishing().classifier();
    Digest identity =
        new Digest()
            .add(project.id())
            .add(request.name() + (classifier.isEmpty() ? "" : "/" + classifier))
            .add(source.path().normalize().toString());
    return switch (policy.kind()) {
      case NONE -> Optional.empty();
      case FIXED -> Optional.of(policy.text());
      case HASH -> Optional.of(identity.finish().substring(0, LENGTH));
      case RANDOM -> Optional.of(identity.add(round).finish().substring(0, LENGTH));
    };
  }
}
