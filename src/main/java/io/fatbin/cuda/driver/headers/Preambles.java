package io.fatbin.cuda.driver.headers;

import io.fatbin.cuda.engine.Aid;
import io.fatbin.cuda.engine.Cache;
import io.fatbin.cuda.engine.Command;
import io.fatbin.cuda.engine.Shortcut;
import io.fatbin.cuda.model.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Decides which precompiled headers to make and use, for sources that have the same flags. */
public final class Preambles {
  /** More stale sources than this is a rebuild, not somebody editing. */
  private static final int EDITED_AT_ONCE = 2;

  private final Project project;
  private final SourceTexts texts;
  private final Cache cache;
  private final boolean cuda;
  private final boolean pinsDevice;
  private final PreambleCommands commands;
  private final Set<Path> sources = new LinkedHashSet<>();
  private final Set<Path> stale = new HashSet<>();
  private final Set<Path> edited = new HashSet<>();
  private final IdentityHashMap<Set<Path>, Long> staleUsers = new IdentityHashMap<>();
  private final Map<String, PreambleTree> trees = new HashMap<>();
  private final Soundness soundness;

  public Preambles(Project project, SourceTexts texts, Cache cache, boolean cuda, int clangMajor) {
    this.pinsDevice = clangMajor >= 23;
    this.project = project;
    this.texts = texts;
    this.cache = cache;
    this.soundness = new Soundness(texts, cache);
    this.cuda = cuda;
    this.commands = new PreambleCommands(project, cache);
  }

  /**
   * The shortcut for one pass of a source.
   *
   * @param common makes the preambles: the pass without the module's header folders, so that they
   *     serve other modules too
   */
  public Shortcut shortcut(Pass pass, Pass common, Path source) {
    sources.add(source);
    return new Shortcut() {
      @Override
      public String influence() {
        StringBuilder text = new StringBuilder();
        for (Preamble preamble : pinned(pass, source)) {
          text.append(preamble.text()).append('\n');
        }
        return text.toString();
      }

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
        return move(pass, common, source, answers.iterator());
      }
    };
  }

  /** Asks for each preamble of the source's chain in turn, and takes the last that is sound. */
  private Shortcut.Move move(Pass pass, Pass common, Path source, Iterator<Optional<Aid>> answers)
      throws IOException {
    List<Preamble> pinned = pinned(pass, source);
    boolean always = !pinned.isEmpty();

    Aid last = null;
    StringBuilder warnings = new StringBuilder();
    Footprint below = Footprint.NONE;
    Set<String> assumed = new HashSet<>();
    for (Preamble preamble : always ? pinned : tree(pass).chain(source)) {
      if (!answers.hasNext()) {
        Command helper = commands.precompile(common, preamble, last);
        return new Shortcut.Ask(helper, last, always || worthMaking(preamble, source, helper));
      }
      Aid aid = answers.next().orElse(null);
      if (aid == null
          || !soundness.holdsOnlyToolchain(aid, pass)
          || Soundness.losesDefinitions(aid, preamble, pass)
          || !soundness.knowsNoneOf(aid, tree(pass).assumed(source, preamble))) {
        break;
      }
      // The standard headers define nothing but the object that sets up the streams.
      if (!preamble.isStandard() || below.definitions() > 0) {
        if (!answers.hasNext()) {
          return new Shortcut.Ask(commands.inspect(common, preamble, aid), aid, true);
        }
        Footprint footprint = soundness.footprint(answers.next()).orElse(null);
        if (footprint == null
            || !(footprint.keepsOrder(below)
                || (always && pass.isHost() && footprint.initializers() <= 1))) {
          break;
        }
        below = footprint;
      }
      last = aid;
      assumed.addAll(tree(pass).assumed(source, preamble));
      warnings.append(aid.log());
    }
    Lead lead = tree(pass).lead(source);
    // A file may have been edited since the lead was scanned, and before the compile started.
    Predicate<Collection<Path>> borneOut =
        read ->
            scanner(pass).leadOf(source).equals(lead) && soundness.bearsOut(read, assumed, pass);
    return last == null
        ? new Shortcut.Plain()
        : take(last, pass, common, always, warnings.toString(), borneOut);
  }

  private Shortcut.Take take(
      Aid aid,
      Pass pass,
      Pass common,
      boolean pinned,
      String warnings,
      Predicate<Collection<Path>> borneOut) {
    return new Shortcut.Take(
        command -> command.plus(PreambleCommands.using(pass, aid)),
        aid,
        new Shortcut.Rivals(
            pass.tool().identity(),
            () -> pass.discovery().placesBeyond(common.discovery(), aid.read())),
        borneOut,
        output -> OutputCheck.accepts(output, pass.isHost(), pinned),
        log -> commands.withoutPreamble(warnings + log));
  }

  /**
   * With Thrust and CUB a preamble changes the output's bytes, though not its behaviour. On the
   * host it lays out NVTX's definitions in another order, and may name inline functions
   * differently. From clang 23, device code loses constants that nothing refers to. For a build to
   * equal any other of the same sources, exactly these preambles are always used, and they are part
   * of the job's key.
   */
  private List<Preamble> pinned(Pass pass, Path source) {
    List<Preamble> chain =
        cuda && (pass.isHost() || pinsDevice) ? tree(pass).chain(source) : List.of();
    int count = 0;
    for (int i = 0; i < chain.size(); i++) {
      Preamble preamble = chain.get(i);
      if (preamble.hasThrust() && (count == 0 || preamble.users().size() > 1)) {
        count = i + 1;
      }
    }
    return chain.subList(0, count);
  }

  private boolean worthMaking(Preamble preamble, Path source, Command helper) {
    long uses =
        staleUsers.computeIfAbsent(
            preamble.users(), users -> users.stream().filter(stale::contains).count());
    return preamble.paysFor(uses)
        || (edited.contains(source) && stale.size() <= EDITED_AT_ONCE)
        // Modules of one source each would otherwise never have one.
        || cache.wantedByAnother(helper.recipe(), project.id() + source);
  }

  private LeadScanner scanner(Pass pass) {
    return new LeadScanner(texts, pass.search(), Macros.givenBy(pass.frontEnd()));
  }

  /** Passes that find headers alike share one tree. */
  private PreambleTree tree(Pass pass) {
    return trees.computeIfAbsent(
        pass.headerView(),
        key -> {
          LeadScanner scanner = scanner(pass);
          Map<Path, Lead> leads = new HashMap<>();
          for (Path source : sources) {
            leads.put(source, scanner.leadOf(source));
          }
          return new PreambleTree(leads, cuda);
        });
  }
}
