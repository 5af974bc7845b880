package io.fatbin.cuda.driver.headers;

import io.fatbin.cuda.engine.Aid;
import io.fatbin.cuda.engine.Cache;
import io.fatbin.cuda.engine.Command;
import io.fatbin.cuda.engine.Digest;
import io.fatbin.cuda.engine.Label;
import io.fatbin.cuda.engine.Shortcut;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Precompiled headers for sources that are compiled with the same flags. Nothing is scanned or made
 * until a compile has to run.
 */
public final class Preambles {
  /** More stale sources than this is a rebuild, not somebody editing. */
  private static final int EDITED_AT_ONCE = 2;

  private final Project project;
  private final SourceTexts texts;
  private final Cache cache;
  private final Language language;
  private final Set<Path> sources = new LinkedHashSet<>();
  private final Set<Path> stale = new HashSet<>();
  private final Set<Path> edited = new HashSet<>();
  private final IdentityHashMap<Set<Path>, Long> staleUsers = new IdentityHashMap<>();
  private final Map<SearchPath, PreambleTree> trees = new HashMap<>();
  private final Map<String, Command> helpers = new HashMap<>();
  private final Map<Aid, Boolean> onlyToolchain = new HashMap<>();

  public Preambles(Project project, SourceTexts texts, Cache cache, Language language) {
    this.project = project;
    this.texts = texts;
    this.cache = cache;
    this.language = language;
  }

  /** The shortcut for one pass of a source. */
  public Shortcut shortcut(Pass pass, Path source) {
    sources.add(source);
    return new Shortcut() {
      @Override
      public void announce(boolean again) {
        if (stale.add(source)) {
          staleUsers.clear();
        }
        if (again) {
          edited.add(source);
        }
      }

      @Override
      public Move next(List<Optional<Aid>> answers) throws IOException {
        return move(pass, source, answers);
      }
    };
  }

  /** Asks for each preamble of the source's chain in turn, and takes the last that there is. */
  private Shortcut.Move move(Pass pass, Path source, List<Optional<Aid>> answers)
      throws IOException {
    List<PreambleTree.Preamble> chain = tree(pass).chain(source);
    Aid last = null;
    boolean shared = true;
    for (int i = 0; i < chain.size(); i++) {
      PreambleTree.Preamble preamble = chain.get(i);
      boolean stillShared = shared && preamble.ofToolchain();
      if (i == answers.size()) {
        Command helper = helper(pass, preamble, last, stillShared);
        return new Shortcut.Ask(helper, last, worthMaking(preamble, source, helper, stillShared));
      }
      Aid aid = answers.get(i).orElse(null);
      if (aid == null || (stillShared && !holdsOnlyToolchain(aid))) {
        break;
      }
      last = aid;
      shared = stillShared;
    }
    return last == null
        ? new Shortcut.Plain()
        : new Shortcut.Take(using(last, shared), last, this::readsAsPlain);
  }

  private boolean worthMaking(
      PreambleTree.Preamble preamble, Path source, Command helper, boolean shared) {
    long uses =
        staleUsers.computeIfAbsent(
            preamble.users(), users -> users.stream().filter(stale::contains).count());
    return preamble.paysFor(uses)
        || (edited.contains(source) && stale.size() <= EDITED_AT_ONCE)
        // Modules of one source each would otherwise never have one.
        || (shared && cache.wantedByAnother(helper.recipe(), project.id() + source));
  }

  private PreambleTree tree(Pass pass) {
    return trees.computeIfAbsent(
        pass.search(),
        search -> {
          LeadScanner scanner =
              new LeadScanner(texts, search, pass.flags(), language == Language.CUDA);
          // A forced header comes before the source's first line, and could be anything.
          boolean forced = pass.discovery().hasForcedHeaders();
          Map<Path, List<Header>> leads = new HashMap<>();
          sources.forEach(source -> leads.put(source, forced ? List.of() : scanner.leadOf(source)));
          return new PreambleTree(leads, language == Language.CUDA);
        });
  }

  /**
   * The command that makes a preamble.
   *
   * @param shared whether it and those below hold only the toolchain's headers
   */
  private Command helper(
      Pass pass, PreambleTree.Preamble preamble, @Nullable Aid base, boolean shared)
      throws IOException {
    String text =
        preamble.headers().stream()
            .map(header -> "#include " + header.spelling() + "\n")
            .collect(Collectors.joining());
    List<String> more =
        new ArrayList<>(List.of("-S", "-Xclang", "-emit-pch", "-Xclang", "-fno-pch-timestamp"));
    if (base != null) {
      more.addAll(using(base, shared));
    } else if (!shared) {
      more.add(prefixMap());
    }
    // A project's template may depend on what follows it, so it is not instantiated early.
    if (shared) {
      more.addAll(List.of("-Xclang", "-fpch-instantiate-templates"));
    }
    String name = new Digest().add(pass.tool().identity()).addAll(more).add(text).finish();
    Command known = helpers.get(name);
    if (known == null) {
      String subject =
          preamble.headers().isEmpty()
              ? "the CUDA headers"
              : preamble.headers().stream().map(Header::spelling).collect(Collectors.joining(" "));
      known =
          pass.command(
              new Label("precompile", subject, pass.variant()),
              more,
              cache.textFile(text),
              List.of(),
              project.outputDirectory().resolve("state").resolve(name + ".pch"));
      helpers.put(name, known);
    }
    return known;
  }

  private List<String> using(Aid aid, boolean shared) {
    List<String> flags =
        new ArrayList<>(List.of("-Xclang", "-include-pch", "-Xclang", aid.file().toString()));
    if (!shared) {
      flags.add(prefixMap());
    }
    return flags;
  }

  /** A preamble knows the project's headers by absolute paths, which must not reach the program. */
  private String prefixMap() {
    return "-ffile-prefix-map=" + project.directory() + "/=";
  }

  /**
   * One that serves other checkouts must hold no file of this one, as when a header is shadowed.
   */
  private boolean holdsOnlyToolchain(Aid aid) {
    return onlyToolchain.computeIfAbsent(
        aid, key -> aid.read().stream().allMatch(Path::isAbsolute));
  }

  /** A note inside a precompiled header shows the preamble in its include stack. */
  private boolean readsAsPlain(String log) {
    return !log.contains(cache.toString()) && !log.contains(project.directory().toString());
  }
}
