package io.fatbin.cuda.driver.link.inputs;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import io.fatbin.cuda.testkit.Requests;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.Test;

/** The files that a linker would take from its arguments. */
public class LinkLineParserTest {
  private static final Set<String> FILES =
      Set.of("k.o", "1/libx.a", "2/libx.so", "2/liby.a", "2/liby.so", "2/libz.so.1");

  private static LinkLineParser line(String arguments) {
    return new LinkLineParser(
        Requests.words(arguments),
        List.of(Path.of("1"), Path.of("2")),
        file -> FILES.contains(file.toString()));
  }

  private static List<String> files(String arguments) {
    return line(arguments).inputs().stream().map(input -> input.file().toString()).toList();
  }

  @Test
  public void earlierFolderWinsAndWithinOneTheSharedLibrary() {
    assertEquals(List.of("k.o", "1/libx.a", "2/liby.so"), files("-O2 k.o gone.o -lx -l y"));
  }

  @Test
  public void staticHoldsUntilDynamic() {
    assertEquals(List.of("2/liby.a", "2/liby.so"), files("-Wl,-Bstatic -ly -Wl,-Bdynamic,-ly"));
  }

  @Test
  public void versionedLibraryIsFoundOnlyByItsFileName() {
    assertEquals(List.of("2/libz.so.1"), files("-lz -l:libz.so.1"));
    assertTrue("libstdc++.so.6.0".matches(LibrarySearch.sharedFiles("stdc++")));
    assertFalse("libcublasLt.so".matches(LibrarySearch.sharedFiles("cublas")));
  }

  @Test
  public void wholeArchiveHoldsUntilItIsTurnedOff() {
    LinkLineParser line = line("-lx -Xlinker --whole-archive -lx -Wl,--no-whole-archive -lx");
    assertEquals(
        List.of(false, true, false),
        line.inputs().stream().map(LinkLineParser.Input::whole).toList());
  }

  @Test
  public void poppedStateIsThePushedOne() {
    LinkLineParser line = line("-Wl,--push-state,--whole-archive,-Bstatic -ly -Wl,--pop-state -ly");
    assertEquals(
        List.of(
            new LinkLineParser.Input(Path.of("2/liby.a"), true),
            new LinkLineParser.Input(Path.of("2/liby.so"), false)),
        line.inputs());
  }

  @Test
  public void mainAndTheNamedSymbolsAreNeededFromTheStart() {
    assertEquals(
        Set.of("main", "a", "b", "c", "d"),
        line("-Wl,--undefined,d -u a -Xlinker -u -Xlinker b -Wl,--undefined=c").undefined());
  }
}
