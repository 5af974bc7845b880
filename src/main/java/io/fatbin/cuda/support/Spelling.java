package io.fatbin.cuda.support;

import java.io.File;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Suggests the known name or path that a mistyped one was meant to be. */
public final class Spelling {
  /** From this length, a name may have two slips. */
  private static final int LONG = 9;

  private Spelling() {}

  /** The known name that differs by a slip or two, whatever the case and the separators. */
  public static Optional<String> closest(String name, Collection<String> known) {
    String typed = plain(name);
    return known.stream()
        .filter(each -> distance(typed, plain(each)) <= slips(typed, plain(each), each.length()))
        .min(
            Comparator.comparingInt((String each) -> distance(typed, plain(each)))
                .thenComparing(Comparator.naturalOrder()));
  }

  /** A name that also starts differently is another word, as version is to soVersion. */
  private static int slips(String typed, String known, int length) {
    return length >= LONG && typed.regionMatches(0, known, 0, 1) ? 2 : 1;
  }

  /** The path that exists and was meant by one that does not; both may start at a folder. */
  public static Optional<Path> closest(Path path, Path folder) {
    Path meant = path.isAbsolute() ? Path.of("/") : Path.of("");
    for (Path part : path) {
      File parent = folder.resolve(meant).toFile();
      String[] names = parent.list();
      Optional<String> name =
          new File(parent, part.toString()).exists()
              ? Optional.of(part.toString())
              : closest(part.toString(), names == null ? List.of() : List.of(names));
      if (name.isEmpty()) {
        return Optional.empty();
      }
      meant = meant.resolve(name.get());
    }
    return Optional.of(meant).filter(found -> !found.equals(path));
  }

  /** A sentence with a blank before it, or nothing. */
  public static String hint(Optional<?> meant) {
    return meant.map(name -> " Did you mean " + name + "?").orElse("");
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[._-]", "").replaceFirst("ies$", "ys");
  }

  /** The letters to add, drop, change or exchange with their neighbour. */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
        } else {
          int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
          cost[i][j] = Math.min(change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        }
        boolean twoEach = i > 1 && j > 1;
        if (twoEach && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
