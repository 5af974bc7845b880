package io.fatbin.cuda.engine.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonWriter;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.fs.AtomicFiles;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Records when each job ran, and writes a timeline in the Trace Event format for Perfetto. */
public final class Trace {
  /**
   * One piece of work.
   *
   * @param cause the work whose end allowed it to start
   * @param place the other machine on which it ran, or empty
   */
  public record Span(Label label, long start, long end, @Nullable Span cause, String place) {}

  private final List<Span> spans = new ArrayList<>();

  void add(Span span) {
    spans.add(span);
  }

  /** The work that ended last. Whatever becomes ready now has waited for it. */
  @Nullable Span last() {
    return spans.isEmpty() ? null : spans.getLast();
  }

  /** The critical path is the chain of causes that leads to the last piece of work. */
  public void write(Path file) throws IOException {
    Set<Span> critical = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Span span = last(); span != null; span = span.cause()) {
      critical.add(span);
    }
    List<Span> ordered = new ArrayList<>(spans);
    ordered.sort(Comparator.comparingLong(Span::start));
    List<Long> laneEnds = new ArrayList<>();
    StringWriter text = new StringWriter();
    try (JsonWriter json = new JsonWriter(text)) {
      json.beginObject().name("traceEvents").beginArray();
      for (Span span : ordered) {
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
        json.name("ts").value((span.start() - ordered.getFirst().start()) * 1000);
        json.name("dur").value((span.end() - span.start()) * 1000);
        json.name("args").beginObject().name("critical").value(critical.contains(span));
        json.name("node").value(span.place());
        json.name("subject").value(span.label().subject()).endObject();
        json.name("pid").value(1).name("tid").value(lane + 1L).endObject();
      }
      json.endArray().endObject();
    }
    AtomicFiles.write(file, text.toString().getBytes(UTF_8));
  }
}
