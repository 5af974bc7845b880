package io.fatbin.cuda.driver.pch;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.driver.includes.Include;
import io.fatbin.cuda.driver.pch.prefix.IncludePrefix;
import io.fatbin.cuda.driver.pch.prefix.IncludePrefixScanner;
import io.fatbin.cuda.support.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the precompiled headers (preambles) that hold a project's own and third-party headers. They
 * build on those of the {@link PreambleTree}, keep the headers in the source's order, and are
 * shared by the sources that begin with the same headers.
 */
final class ProjectPreambles {
  /** So many users stand for the edits that a source's own preamble will serve. */
  private static final int EDITS = 4;

  /**
   * One preamble of the project's headers.
   *
   * @param whole the headers that its text names besides the toolchain's
   * @param files the project's files that it may read, with those of the preambles below it
   */
  record Link(Preamble preamble, List<IncludePrefix.Whole> whole, List<Path> files) {}

  private static final class Node {
    private final Map<Object, Node> children = new HashMap<>();
    private final Set<Path> users = new HashSet<>();
  }

  private final PreambleTree below;
  private final IncludePrefixScanner scanner;
  private final Node root = new Node();
  private final Map<Path, List<Link>> chains = new HashMap<>();

  ProjectPreambles(PreambleTree below, IncludePrefixScanner scanner) {
    this.below = below;
    this.scanner = scanner;
    for (Path source : below.sources()) {
      Node node = root.children.computeIfAbsent(below.headers(source), key -> new Node());
      for (IncludePrefix.Whole header : below.prefix(source).whole()) {
        node = node.children.computeIfAbsent(header.file(), key -> new Node());
        node.users.add(source);
      }
    }
  }

  /** The preambles of a source that could pay: the shared ones, then its own for edits. */
  List<Link> chain(Path source) {
    return chains.computeIfAbsent(source, this::findChain);
  }

  private List<Link> findChain(Path source) {
    List<IncludePrefix.Whole> whole = below.prefix(source).whole();
    List<String> rest = new ArrayList<>(below.headers(source));
    below.chain(source).forEach(preamble -> rest.removeAll(preamble.headers()));
    PreambleCosts.Sum sum = new PreambleCosts.Sum();
    below.chain(source).forEach(preamble -> preamble.headers().forEach(sum::addHeader));
    sum.take();
    rest.forEach(sum::addHeader);
    List<Link> chain = new ArrayList<>();
    List<Path> files = new ArrayList<>();
    Node node = requireNonNull(root.children.get(below.headers(source)));
    int start = 0;
    int cost = 0;
    for (int i = 0; i < whole.size(); i++) {
      scanner.weigh(
          whole.get(i).include(), whole.get(i).file(), files, sum::addHeader, sum::addText);
      cost += sum.take();
      node = requireNonNull(node.children.get(whole.get(i).file()));
      boolean last = i + 1 == whole.size();
      int users = node.users.size();
      boolean parts =
          last || requireNonNull(node.children.get(whole.get(i + 1).file())).users.size() < users;
      if (parts && PreambleCosts.paysWithChecks(cost, last ? Math.max(EDITS, users) : users)) {
        List<IncludePrefix.Whole> named = outermost(whole, start, i);
        List<Include> includes =
            Lists.concat(
                rest.stream().map(name -> new Include(name, false)).toList(),
                named.stream().map(IncludePrefix.Whole::include).toList());
        Preamble preamble = new Preamble(includes, cost, node.users, sum.hasThrust(), List.of());
        chain.add(new Link(preamble, named, List.copyOf(files)));
        rest.clear();
        start = i + 1;
        cost = 0;
      }
    }
    return chain;
  }

  /** The headers of a range that no other in it includes. */
  private static List<IncludePrefix.Whole> outermost(
      List<IncludePrefix.Whole> whole, int first, int last) {
    List<IncludePrefix.Whole> named = new ArrayList<>();
    for (int i = last; i >= first; i = whole.get(i).firstNested() - 1) {
      named.addFirst(whole.get(i));
    }
    return named;
  }
}
