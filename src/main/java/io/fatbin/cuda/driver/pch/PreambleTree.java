package io.fatbin.cuda.driver.pch;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.driver.pch.prefix.IncludePrefix;
import io.fatbin.cuda.driver.pch.prefix.SystemHeaders;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Merges the include prefixes of some sources into a tree, to find the precompiled headers
 * (preambles) that they can share. The path from the root to a source passes those that it can use,
 * each built on the one before.
 */
final class PreambleTree {

  private static final class Node {
    private final Map<String, Node> children = new HashMap<>();
    private final Set<Path> users = new HashSet<>();
  }

  private final Node root = new Node();
  private final Map<Path, List<String>> prefixes = new HashMap<>();
  private final Map<String, Integer> costs = new HashMap<>();
  private final Map<Path, List<Preamble>> chains = new HashMap<>();
  private final Map<Path, IncludePrefix> found;
  private final boolean cuda;
  private final boolean textures;

  PreambleTree(Map<Path, IncludePrefix> found, boolean cuda, boolean textures) {
    this.cuda = cuda;
    this.textures = textures;
    this.found = found;
    Map<String, Integer> uses = new HashMap<>();
    for (IncludePrefix prefix : found.values()) {
      prefix.headers().forEach(header -> uses.merge(header.name(), 1, Integer::sum));
    }
    // The costly headers that most sources share go first, so that paths part as late as they can.
    Comparator<String> order =
        Comparator.comparing((String header) -> cost(header) <= 1)
            .thenComparingInt(header -> -uses.getOrDefault(header, 0))
            .thenComparing(Comparator.naturalOrder());
    found.forEach((source, prefix) -> add(source, prefix.sorted(order)));
  }

  /** The preambles on a source's path that could pay: the shared ones, then its own for edits. */
  List<Preamble> chain(Path source) {
    return chains.computeIfAbsent(source, this::findChain);
  }

  Set<Path> sources() {
    return found.keySet();
  }

  /** A source's path through the tree. */
  List<String> headers(Path source) {
    return prefixes.getOrDefault(source, List.of());
  }

  IncludePrefix prefix(Path source) {
    return requireNonNull(found.get(source));
  }

  /** The macros that the source has set or tested when it includes a preamble's headers. */
  Set<String> assumed(Path source, Preamble preamble) {
    return prefix(source).assumedBy(preamble.headers());
  }

  private List<Preamble> findChain(Path source) {
    List<Preamble> chain = new ArrayList<>();
    if (cuda) {
      chain.add(Preamble.ofForcedHeaders(root.users, textures));
    }
    List<String> prefix = headers(source);
    PreambleCosts.Sum sum = new PreambleCosts.Sum();
    Node node = root;
    int start = 0;
    int cost = 0;
    for (int i = 0; i < prefix.size(); i++) {
      node = requireNonNull(node.children.get(prefix.get(i)));
      sum.addHeader(prefix.get(i));
      cost += sum.take();
      Node next = i + 1 < prefix.size() ? node.children.get(prefix.get(i + 1)) : null;
      Preamble preamble = Preamble.of(prefix.subList(start, i + 1), cost, node.users);
      if ((next == null || next.users.size() < node.users.size())
          && PreambleCosts.pays(preamble, Math.max(2, node.users.size()))) {
        chain.add(preamble);
        start = i + 1;
        cost = 0;
      }
    }
    return chain;
  }

  private int cost(String header) {
    return costs.computeIfAbsent(header, PreambleCosts::cost);
  }

  private void add(Path source, List<String> headers) {
    List<String> prefix =
        headers.stream().filter(name -> !(cuda && SystemHeaders.inEveryCudaSource(name))).toList();
    prefixes.put(source, prefix);
    Node node = root;
    node.users.add(source);
    for (String header : prefix) {
      node = node.children.computeIfAbsent(header, name -> new Node());
      node.users.add(source);
    }
  }
}
