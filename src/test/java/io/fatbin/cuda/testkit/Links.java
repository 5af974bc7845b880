package io.fatbin.cuda.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Changes where paths lead. */
public final class Links {
  private Links() {}

  /** Makes a path a link to a target, whatever file or link it was. */
  public static void point(Path link, Path target) throws IOException {
    Files.deleteIfExists(link);
    Disk.link(link, target);
  }

  /** Gives each of two files or folders the other's name. */
  public static void swap(Path one, Path other) throws IOException {
    Path aside = Files.move(one, one.resolveSibling("aside"));
    Files.move(other, one);
    Files.move(aside, other);
  }
}
