package io.fatbin.cuda.driver.nvcc;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;

import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.process.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.Test;

/** The requests of the fast path that shares cicc. */
public class SharedCiccTest {
  @Test
  public void answerIsTakenThoughAnEditHasChangedTheForecast() throws IOException {
    GpuArch older = GpuArch.parse("80").orElseThrow();
    GpuArch newer = GpuArch.parse("90").orElseThrow();
    Iterator<List<GpuArch>> forecasts = List.of(List.of(older, newer), List.of(newer)).iterator();
    FastPath path =
        new SharedCicc(newer, Path.of(""), null, forecasts::next, SharedCiccTest::compile, null);

    FastPath.NeedsHelper request = (FastPath.NeedsHelper) path.next(Collections.emptyIterator());
    assertEquals("sm_80", request.helper().label().variant());

    Iterator<Optional<HelperOutput>> answers = List.of(Optional.<HelperOutput>empty()).iterator();
    assertEquals(new FastPath.Plain(), path.next(answers));
    assertFalse(answers.hasNext());
  }

  private static Command compile(GpuArch arch) {
    return new Command(
        new Label("compile", "k.cu", arch.toString()),
        new Tool(Path.of("cicc"), "", Map.of()),
        List.of(),
        List.of(),
        List.of(Path.of("k.ptx"), Path.of("k.stub.c"), Path.of("k.c")));
  }
}
