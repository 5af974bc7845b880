package io.fatbin.cuda.report;

import io.fatbin.cuda.model.gpu.GpuArch;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The report's table of kernels: a row for each, with the archs side by side. */
final class KernelTable {
  private static final List<String> FIGURES =
      List.of("Registers", "Shared", "Stack", "Spills", "Occupancy");
  private static final int SHORT = 48;

  private record Row(String name, String source, Map<GpuArch, Kernel> byArch) {}

  private final Map<String, Row> rows = new LinkedHashMap<>();
  private final SortedSet<GpuArch> archs = new TreeSet<>();

  void add(String source, GpuArch arch, Kernel kernel) {
    archs.add(arch);
    rows.computeIfAbsent(
            source + "\0" + kernel.name(), _ -> new Row(kernel.name(), source, new HashMap<>()))
        .byArch
        .put(arch, kernel);
  }

  /** The kernels' mangled names, row by row. */
  List<String> names() {
    return rows.values().stream().map(Row::name).toList();
  }

  /** The table, with these names in place of the mangled ones. */
  String html(List<String> names) {
    if (rows.isEmpty()) {
      return "<p>None.</p>";
    }
    StringBuilder html =
        new StringBuilder("<table id=\"kernels\"><thead><tr><td colspan=\"2\"></td>");
    archs.forEach(arch ->
        html.append("<td class=\"arch\" colspan=\"" + FIGURES.size() + "\">" + arch + "</td>"));
    html.append("</tr><tr>")
        .append(Html.heading("Kernel", false))
        .append(Html.heading("Source", false));
    archs.forEach(_ -> FIGURES.forEach(figure -> html.append(Html.heading(figure, true))));
    html.append("</tr></thead><tbody>\n");
    Iterator<String> name = names.iterator();
    for (Row row : rows.values()) {
      html.append("<tr><td>")
          .append(name(name.next()))
          .append("</td><td>")
          .append(Html.text(row.source))
          .append("</td>");
      archs.forEach(arch -> html.append(figures(arch, row.byArch.get(arch))));
      html.append("</tr>\n");
    }
    return html + "</tbody></table>";
  }

  private static String figures(GpuArch arch, @Nullable Kernel kernel) {
    if (kernel == null) {
      return "<td class=\"n\"></td>".repeat(FIGURES.size());
    }
    String spills =
        kernel.spillStores() + kernel.spillLoads() == 0
            ? "<td class=\"n\">0</td>"
            : "<td class=\"n spills\" title=\"%s stored, %s loaded\">%1$s</td>"
                .formatted(kernel.spillStores(), kernel.spillLoads());
    String occupancy =
        Occupancy.of(arch, kernel.registers(), kernel.shared())
            .map(best ->
                "<td class=\"n\" title=\"with %s threads in a block\">%s%%</td>"
                    .formatted(best.threads(), best.percent()))
            .orElse("<td class=\"n\"></td>");
    return "<td class=\"n\">%s</td>"
            .repeat(3)
            .formatted(kernel.registers(), kernel.shared(), kernel.stack())
        + spills
        + occupancy;
  }

  private static String name(String full) {
    return full.length() <= SHORT
        ? Html.text(full)
        : "<details><summary>"
            + Html.text(shortened(full))
            + "</summary>"
            + Html.text(full)
            + "</details>";
  }

  /** A function's own name, with the start of its template arguments. */
  static String shortened(String full) {
    String name = full.replace("(anonymous namespace)::", "");
    int depth = 0;
    int start = 0;
    int end = 0;
    for (; end < name.length() && (depth > 0 || name.charAt(end) != '('); end++) {
      char letter = name.charAt(end);
      if (depth == 0 && (letter == ' ' || letter == ':')) {
        start = end + 1;
      } else if (letter == '<') {
        depth++;
      } else if (letter == '>') {
        depth--;
      }
    }
    String own = name.substring(start, end).replaceAll("(\\w+::)+", "");
    return own.length() <= SHORT || !own.contains("<")
        ? own
        : own.substring(0, Math.max(SHORT, own.indexOf('<'))) + "\u2026";
  }
}
