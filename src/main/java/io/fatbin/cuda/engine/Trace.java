package io.fatbin.cuda.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** When each job of a build ran, for a timeline in the Trace Event format that Perfetto opens. */
final class Trace {
  private record Span(Label label, long start, long end) {}

  private final List<Span> spans = new ArrayList<>();

  synchronized void add(Label label, long start, long end) {
    spans.add(new Span(label, start, end));
  }

  synchronized void write(Path file) throws IOException {
    spans.sort(Comparator.comparingLong(Span::start));
    List<Long> laneEnds = new ArrayList<>();
    StringWriter text = new StringWriter();
    try (JsonWriter json = new JsonWriter(text)) {
      json.beginObject().name("traceEvents").beginArray();
      for (Span span : spans) {
        int lane = 0;
        while (lane < laneEnds.size() && laneEnds.get(lane) > span.start()) {
          lane++;
        }
        if (lane == laneEnds.size()) {
          laneEnds.add(0L);
        }
        laneEnds.set(lane, span.end());
        json.beginObject().name("name").value(span.label().toString());
        json.name("cat").value(span.label().verb()).name("ph").value("X");
        json.name("ts").value((span.start() - spans.get(0).start()) * 1000);
        json.name("dur").value((span.end() - span.start()) * 1000);
        json.name("pid").value(1).name("tid").value(lane + 1L).endObject();
      }
      json.endArray().endObject();
    }
    WholeFile.write(file, text.toString().getBytes(UTF_8));
  }
}
