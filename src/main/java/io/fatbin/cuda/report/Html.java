package io.fatbin.cuda.report;

import java.util.List;

/** Builds pieces of the HTML report. Whatever comes from a build is escaped. */
final class Html {
  private Html() {}

  static String text(Object value) {
    return value
        .toString()
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }

  static String heading(String text, boolean numeric) {
    return (numeric ? "<th class=\"n\">" : "<th>") + "<button>" + text(text) + "</button></th>";
  }

  /** A table that sorts by a click on a heading. Numbers are set flush right. */
  static String table(String id, List<String> headings, List<List<Object>> rows) {
    if (rows.isEmpty()) {
      return "<p>None.</p>";
    }
    StringBuilder html = new StringBuilder("<table id=\"" + id + "\"><thead><tr>");
    for (int i = 0; i < headings.size(); i++) {
      html.append(heading(headings.get(i), rows.getFirst().get(i) instanceof Number));
    }
    html.append("</tr></thead><tbody>\n");
    for (List<Object> row : rows) {
      html.append("<tr>");
      for (Object cell : row) {
        html.append(cell instanceof Number ? "<td class=\"n\">" : "<td>");
        html.append(text(cell)).append("</td>");
      }
      html.append("</tr>\n");
    }
    return html + "</tbody></table>";
  }
}
