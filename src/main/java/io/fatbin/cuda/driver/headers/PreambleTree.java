package io.fatbin.cuda.driver.headers;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The leads of some sources, merged into a tree. A source's way from the root passes the preambles
 * that it can use, each built on the one before.
 */
final class PreambleTree {
  /** The milliseconds that making and loading one more preamble cost, whatever it holds. */
  private static final int OVERHEAD = 60;

  /** Precompiling a header takes about this many times as long as parsing it. */
  private static final double MAKING = 1.4;

  /** What clang parses before a CUDA source's first line. */
  private static final int FORCED_HEADERS_COST = 300;

  /**
   * One preamble.
   *
   * @param headers those that it adds to the one before
   * @param users the sources that can use it
   */
  record Preamble(List<Header> headers, int cost, Set<Path> users) {
    /** Whether making it is quicker than parsing its headers this many times. */
    boolean paysFor(long uses) {
      return (uses - MAKING) * cost > OVERHEAD;
    }

    boolean ofToolchain() {
      return headers.stream().allMatch(Header::commutes);
    }
  }

  private static final class Node {
    private final Map<String, Node> children = new HashMap<>();
    private final Set<Path> users = new HashSet<>();
  }

  private final Node root = new Node();
  private final Map<Path, List<Header>> leads = new HashMap<>();
  private final boolean cuda;

  PreambleTree(Map<Path, List<Header>> found, boolean cuda) {
    this.cuda = cuda;
    Map<String, Integer> uses = new HashMap<>();
    found
        .values()
        .forEach(lead -> lead.forEach(header -> uses.merge(header.spelling(), 1, Integer::sum)));
    // The costly headers that most sources share go first, so that ways part as late as they can.
    Comparator<Header> order =
        Comparator.comparing((Header header) -> header.cost() <= 1)
            .thenComparing(header -> -uses.getOrDefault(header.spelling(), 0))
            .thenComparing(Header::spelling);
    found.forEach((source, lead) -> add(source, sortRuns(lead, order)));
  }

  /**
   * The preambles on a source's way that could pay. Past the shared ones come its own, for edits.
   */
  List<Preamble> chain(Path source) {
    List<Preamble> chain = new ArrayList<>();
    if (cuda) {
      chain.add(new Preamble(List.of(), FORCED_HEADERS_COST, root.users));
    }
    List<Header> lead = leads.getOrDefault(source, List.of());
    Node node = root;
    int start = 0;
    for (int i = 0; i < lead.size(); i++) {
      node = requireNonNull(node.children.get(lead.get(i).spelling()));
      Header following = i + 1 < lead.size() ? lead.get(i + 1) : null;
      Node next = following == null ? null : node.children.get(following.spelling());
      List<Header> headers = lead.subList(start, i + 1);
      Preamble preamble =
          new Preamble(headers, headers.stream().mapToInt(Header::cost).sum(), node.users);
      // The toolchain's headers stand apart from the project's, which get edited.
      boolean parts =
          next == null
              || next.users.size() < node.users.size()
              || (preamble.ofToolchain() && !requireNonNull(following).commutes());
      if (parts && preamble.paysFor(Math.max(2, node.users.size()))) {
        chain.add(preamble);
        start = i + 1;
      }
    }
    return chain;
  }

  private void add(Path source, List<Header> lead) {
    leads.put(source, lead);
    Node node = root;
    node.users.add(source);
    for (Header header : lead) {
      node = node.children.computeIfAbsent(header.spelling(), spelling -> new Node());
      node.users.add(source);
    }
  }

  /** Sorts each run of headers that may change places. */
  private static List<Header> sortRuns(List<Header> lead, Comparator<Header> order) {
    List<Header> sorted = new ArrayList<>(lead);
    int start = 0;
    for (int i = 0; i <= sorted.size(); i++) {
      if (i == sorted.size() || !sorted.get(i).commutes()) {
        sorted.subList(start, i).sort(order);
        start = i + 1;
      }
    }
    return sorted;
  }
}
