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
  private static final int OVERHEAD = 120;

  /** Precompiling a header takes about this many times as long as parsing it. */
  private static final double MAKING = 1.4;

  /** What clang parses before a CUDA source's first line. */
  private static final int FORCED_HEADERS_COST = 300;

  /**
   * One preamble.
   *
   * @param headers those that it adds to the one before
   * @param users the sources that can use it
   * @param shared whether it and those before it hold only the toolchain's headers
   */
  record Preamble(List<Header> headers, int cost, Set<Path> users, boolean shared) {
    /** Whether making it is quicker than parsing its headers this many times. */
    boolean paysFor(long uses) {
      return (uses - MAKING) * cost > OVERHEAD;
    }

    /** Whether it adds nothing but standard headers to a shared preamble. */
    boolean standard() {
      return shared && headers.stream().allMatch(header -> HeaderKinds.isStandard(header.name()));
    }

    boolean hasThrust() {
      return headers.stream().anyMatch(header -> HeaderKinds.isThrust(header.name()));
    }

    String text() {
      StringBuilder text = new StringBuilder();
      for (Header header : headers) {
        text.append(
            header.commutes()
                ? "#include <" + header.name() + ">\n"
                : "#include \"" + header.name() + "\"\n");
      }
      return text.toString();
    }

    String title() {
      if (headers.isEmpty()) {
        return "the CUDA headers";
      }
      String first = headers.get(0).name();
      return (headers.get(0).commutes() ? first : first.substring(first.lastIndexOf('/') + 1))
          + (headers.size() > 1 ? " and " + (headers.size() - 1) + " more" : "");
    }
  }

  private static final class Node {
    private final Map<String, Node> children = new HashMap<>();
    private final Set<Path> users = new HashSet<>();
  }

  private final Node root = new Node();
  private final Map<Path, List<Header>> leads = new HashMap<>();
  private final Map<Path, List<Preamble>> chains = new HashMap<>();
  private final boolean cuda;

  PreambleTree(Map<Path, List<Header>> found, boolean cuda) {
    this.cuda = cuda;
    Map<String, Integer> uses = new HashMap<>();
    found
        .values()
        .forEach(lead -> lead.forEach(header -> uses.merge(header.name(), 1, Integer::sum)));
    // The costly headers that most sources share go first, so that ways part as late as they can.
    Comparator<Header> order =
        Comparator.comparing((Header header) -> header.cost() <= 1)
            .thenComparing(header -> -uses.getOrDefault(header.name(), 0))
            .thenComparing(Header::name);
    found.forEach((source, lead) -> add(source, sortRuns(lead, order)));
  }

  /**
   * The preambles on a source's way that could pay. Past the shared ones come its own, for edits.
   */
  List<Preamble> chain(Path source) {
    return chains.computeIfAbsent(source, this::findChain);
  }

  private List<Preamble> findChain(Path source) {
    List<Preamble> chain = new ArrayList<>();
    if (cuda) {
      chain.add(new Preamble(List.of(), FORCED_HEADERS_COST, root.users, true));
    }
    List<Header> lead = leads.getOrDefault(source, List.of());
    Node node = root;
    int start = 0;
    boolean shared = true;
    for (int i = 0; i < lead.size(); i++) {
      shared &= lead.get(i).commutes();
      node = requireNonNull(node.children.get(lead.get(i).name()));
      Header following = i + 1 < lead.size() ? lead.get(i + 1) : null;
      Node next = following == null ? null : node.children.get(following.name());
      List<Header> headers = lead.subList(start, i + 1);
      Preamble preamble = new Preamble(headers, cost(lead, start, i + 1), node.users, shared);
      // The toolchain's headers stand apart from the project's, which get edited.
      boolean parts =
          next == null
              || next.users.size() < node.users.size()
              || (shared && !requireNonNull(following).commutes());
      if (parts && preamble.paysFor(Math.max(2, node.users.size()))) {
        chain.add(preamble);
        start = i + 1;
      }
    }
    return chain;
  }

  /**
   * Standard headers include much of one another, and so do Thrust's: only the first costs in full.
   */
  private static int cost(List<Header> lead, int start, int end) {
    Set<Integer> kinds = new HashSet<>();
    int cost = 0;
    for (int i = 0; i < end; i++) {
      Header header = lead.get(i);
      boolean first = kinds.add(header.cost()) || !header.commutes();
      cost += i < start ? 0 : first ? header.cost() : header.cost() / 5;
    }
    return cost;
  }

  private void add(Path source, List<Header> lead) {
    leads.put(source, lead);
    Node node = root;
    node.users.add(source);
    for (Header header : lead) {
      node = node.children.computeIfAbsent(header.name(), name -> new Node());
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
