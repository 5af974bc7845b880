package io.fatbin.cuda.report;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;

/** Draws a build's jobs, from its trace.json, as an HTML timeline with the critical path. */
final class Timeline {
  private static final int LANE_PIXELS = 26;
  private static final int SLOWEST = 10;

  private Timeline() {}

  static String of(Path trace) throws IOException {
    List<JsonObject> spans = new ArrayList<>();
    try {
      if (Files.exists(trace)) {
        JsonParser.parseString(Files.readString(trace))
            .getAsJsonObject()
            .getAsJsonArray("traceEvents")
            .forEach(span -> spans.add(span.getAsJsonObject()));
      }
    } catch (JsonParseException | IllegalStateException e) {
      throw new BuildException(e, "%s is damaged. Delete it.", trace);
    }
    if (spans.isEmpty()) {
      return "<p>No job has run here: every result came from the cache.</p>";
    }
    double total = 1;
    for (JsonObject span : spans) {
      total = Math.max(total, (double) (millis(span, "ts") + millis(span, "dur")));
    }
    int lanes = spans.stream().mapToInt(span -> span.get("tid").getAsInt()).max().orElseThrow();
    StringBuilder bars = new StringBuilder();
    List<List<Object>> path = new ArrayList<>();
    for (JsonObject span : spans) {
      JsonElement node = span.has("args") ? span.getAsJsonObject("args").get("node") : null;
      String name =
          span.get("name").getAsString()
              + (node == null || node.getAsString().isEmpty() ? "" : " on " + node.getAsString());
      boolean critical =
          span.has("args") && span.getAsJsonObject("args").get("critical").getAsBoolean();
      bars.append(
          String.format(
              Locale.ROOT,
              "<div%s style=\"left:%.3f%%;width:%.3f%%;top:%dpx\" title=\"%s: %d ms\">%5$s</div>%n",
              critical ? " class=\"critical\"" : "",
              100 * millis(span, "ts") / total,
              100 * millis(span, "dur") / total,
              (span.get("tid").getAsInt() - 1) * LANE_PIXELS,
              Html.text(name),
              millis(span, "dur")));
      if (critical) {
        path.add(List.of(name, millis(span, "ts"), millis(span, "dur")));
      }
    }
    return "<p>The last build that ran a job: "
        + spans.size()
        + " in "
        + (long) total
        + " ms. Each row is a worker. The critical path is orange: each of its jobs had to wait for"
        + " the one before, and in a gap for a free worker.</p><div id=\"timeline\" style=\"height:"
        + lanes * LANE_PIXELS
        + "px\">\n"
        + bars
        + "</div>"
        + Html.table(
            "slowest", List.of("Slowest sources", "Jobs", "Time in all, ms"), slowest(spans))
        + Html.table("path", List.of("Critical path", "Start, ms", "Duration, ms"), path);
  }

  private static List<List<Object>> slowest(List<JsonObject> spans) {
    Map<String, LongSummaryStatistics> bySource = new TreeMap<>();
    for (JsonObject span : spans) {
      JsonElement subject = span.has("args") ? span.getAsJsonObject("args").get("subject") : null;
      if (subject != null && Language.of(subject.getAsString()).isPresent()) {
        bySource
            .computeIfAbsent(subject.getAsString(), _ -> new LongSummaryStatistics())
            .accept(millis(span, "dur"));
      }
    }
    return bySource.entrySet().stream()
        .sorted(Comparator.comparingLong(source -> -source.getValue().getSum()))
        .limit(SLOWEST)
        .map(source ->
            List.<Object>of(
                source.getKey(), source.getValue().getCount(), source.getValue().getSum()))
        .toList();
  }

  private static long millis(JsonObject span, String key) {
    return span.get(key).getAsLong() / 1000;
  }
}
