package io.fatbin.cuda.driver.includes;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The directives of a source or header, read without preprocessing: all #if branches count. */
public final class ScannedFile {
  private static final List<String> TEXTURE_FUNCTIONS =
      List.of("tex1D", "tex2D", "tex3D", "surf1D", "surf2D", "surf3D", "Cubemap");

  private final List<String> items;
  private final List<Include> includes = new ArrayList<>();
  private final List<Include> mentions = new ArrayList<>();
  private final int size;
  private final boolean readsClock;
  private final boolean untracked;

  private final boolean asksForHeaders;
  private final boolean spacesLaunches;
  private final boolean namesTextureFunction;
  private boolean computesIncludes;
  private volatile @Nullable List<MacroDefinition> definitions;

  ScannedFile(byte[] bytes) {
    size = bytes.length;
    LogicalLines lines = LogicalLines.of(bytes);
    items = DirectiveLexer.items(lines);
    computesIncludes = items.contains(DirectiveLexer.DOUBT);
    for (String item : items) {
      if (item.startsWith("#include") || item.startsWith("#import") || item.startsWith("#embed")) {
        Optional<Include> include = Include.of(item);
        include.ifPresent(includes::add);
        computesIncludes |= include.isEmpty();
      } else if (item.startsWith("#if") || item.startsWith("#elif") || item.startsWith("#define")) {
        mentions.addAll(Include.mentionedIn(item));
      }
    }
    String text = lines.text();
    readsClock = readsClock(text);

    untracked = readsUntracked(text);
    asksForHeaders = HasInclude.occursIn(text);
    spacesLaunches = SpacedLaunches.mayOccurIn(text);
    namesTextureFunction = TEXTURE_FUNCTIONS.stream().anyMatch(text::contains);
  }

  /** Whether a text asks for the time of the compile. */
  static boolean readsClock(String text) {
    return text.contains("__DATE__") || text.contains("__TIME__");
  }

  /** Whether a text asks for a file's time, or has the assembler read a file unknown to clang. */
  static boolean readsUntracked(String text) {
    return text.contains("__TIMESTAMP__")
        || text.contains(".incbin")
        || text.contains(".include \\\"");
  }

  boolean readsClock() {
    return readsClock;
  }

  boolean readsUntracked() {
    return untracked;
  }

  boolean asksForHeaders() {
    return asksForHeaders;
  }

  /** Whether it may have {@link SpacedLaunches}. */
  public boolean spacesLaunches() {
    return spacesLaunches;
  }

  /** Whether it seems to read or write a texture or a surface. */
  public boolean namesTextureFunction() {
    return namesTextureFunction;
  }

  List<MacroDefinition> definitions() {
    List<MacroDefinition> known = definitions;
    if (known == null) {
      known = items.stream().flatMap(item -> MacroDefinition.of(item).stream()).toList();
      definitions = known;
    }
    return known;
  }

  List<String> conditions() {
    return items.stream()
        .filter(item -> item.startsWith("#if") || item.startsWith("#elif"))
        .filter(item -> !item.contains("ifdef ") && !item.contains("ifndef "))
        .toList();
  }

  public List<String> items() {
    return items;
  }

  /** In bytes. */
  public int size() {
    return size;
  }

  public List<Include> includes() {
    return includes;
  }

  List<Include> mentions() {
    return mentions;
  }

  /** Whether it may include a header that {@link #includes} lacks, as when a macro names one. */
  boolean computesIncludes() {
    return computesIncludes;
  }
}
