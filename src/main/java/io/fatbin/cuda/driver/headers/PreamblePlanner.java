package io.fatbin.cuda.driver.headers;

import io.fatbin.cuda.engine.Command;
import io.fatbin.cuda.engine.FastPath;
import io.fatbin.cuda.engine.HelperOutput;
import io.fatbin.cuda.engine.LocalCache;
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
public final class PreamblePlanner {
  /** More stale sources than this is a rebuild, not somebody editing. */
  private static final int EDITED_AT_ONCE = 2;

  private final Project project;
  private final ScannedFiles texts;
  private final LocalCache cache;
  private final boolean cuda;
  private final boolean pinsDevice;
  private final PreambleCommands commands;
  private final Set<Path> sources = new LinkedHashSet<>();
  private final Set<Path> stale = new HashSet<>();
  private final Set<Path> edited = new HashSet<>();
  private final IdentityHashMap<Set<Path>, Long> staleUsers = new IdentityHashMap<>();
  private final Map<String, PreambleTree> trees = new HashMap<>();
  private final PreambleValidator validator;

  public PreamblePlanner(
      Project project, ScannedFiles texts, LocalCache cache, boolean cuda, int clangMajor) {
    this.pinsDevice = clangMajor >= 23;
    this.project = project;
    this.texts = texts;
    this.cache = cache;
    this.validator = new PreambleValidator(texts, cache);
    this.cuda = cuda;
    this.commands = new PreambleCommands(project, cache);
  }

  /**
   * The shortcut for one pass of a source.
   *
   * @param common makes the preambles: the pass without the module's header folders, so that they
   *     serve other modules too
   */
  public FastPath fastPath(CompilerPass pass, CompilerPass common, Path source) {
    sources.add(source);
    return new FastPath() {
      @Override
      public String keyPart() {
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
      public Decision next(List<Optional<HelperOutput>> answers) throws IOException {
        return move(pass, common, source, answers.iterator());
      }
    };
  }

  /** Asks for each preamble of the source's chain in turn, and takes the last that is sound. */
  private FastPath.Decision move(
      CompilerPass pass, CompilerPass common, Path source, Iterator<Optional<HelperOutput>> answers)
      throws IOException {
    List<Preamble> pinned = pinned(pass, source);
    boolean always = !pinned.isEmpty();

    HelperOutput last = null;
    StringBuilder warnings = new StringBuilder();
    PreambleDefinitions below = PreambleDefinitions.NONE;
    Set<String> assumed = new HashSet<>();
    for (Preamble preamble : always ? pinned : tree(pass).chain(source)) {
      if (!answers.hasNext()) {
        Command helper = commands.precompile(common, preamble, last);
        return new FastPath.NeedsHelper(
            helper, last, always || worthMaking(preamble, source, helper));
      }
      HelperOutput helperOutput = answers.next().orElse(null);
      if (helperOutput == null
          || !validator.holdsOnlyToolchain(helperOutput, pass)
          || PreambleValidator.losesDefinitions(helperOutput, preamble, pass)
          || !validator.knowsNoneOf(helperOutput, tree(pass).assumed(source, preamble))) {
        break;
      }
      // The standard headers define nothing but the object that sets up the streams.
      if (!preamble.isStandard() || below.definitions() > 0) {
        if (!answers.hasNext()) {
          return new FastPath.NeedsHelper(
              commands.inspect(common, preamble, helperOutput), helperOutput, true);
        }
        PreambleDefinitions definitions = validator.definitions(answers.next()).orElse(null);
        if (definitions == null
            || !(definitions.keepsOrder(below)
                || (always && pass.isHost() && definitions.initializers() <= 1))) {
          break;
        }
        below = definitions;
      }
      last = helperOutput;
      assumed.addAll(tree(pass).assumed(source, preamble));
      warnings.append(helperOutput.log());
    }
    IncludePrefix prefix = tree(pass).prefix(source);
    // A file may have been edited since the lead was scanned, and before the compile started.
    Predicate<Collection<Path>> borneOut =
        read ->
            scanner(pass).prefixOf(source).equals(prefix)
                && validator.bearsOut(read, assumed, pass);
    return last == null
        ? new FastPath.Plain()
        : take(last, pass, common, always, warnings.toString(), borneOut);
  }

  private FastPath.Shortened take(
      HelperOutput helperOutput,
      CompilerPass pass,
      CompilerPass common,
      boolean pinned,
      String warnings,
      Predicate<Collection<Path>> borneOut) {
    return new FastPath.Shortened(
        command -> command.plus(PreambleCommands.using(pass, helperOutput)),
        helperOutput,
        new FastPath.ShadowingPaths(
            pass.tool().identity(),
            () -> pass.dependencies().placesBeyond(common.dependencies(), helperOutput.read())),
        borneOut,
        output -> PreambleOutputCheck.accepts(output, pass.isHost(), pinned),
        log -> commands.withoutPreamble(warnings + log));
  }

  /**
   * With Thrust and CUB a preamble changes the output's bytes, though not its behaviour. On the
   * host it lays out NVTX's definitions in another order, and may name inline functions
   * differently. From clang 23, device code loses constants that nothing refers to. For a build to
   * equal any other of the same sources, exactly these preambles are always used, and they are part
   * of the job's key.
   */
  private List<Preamble> pinned(CompilerPass pass, Path source) {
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
        || cache.wantedByAnother(helper.commandDigest(), project.id() + source);
  }

  private IncludePrefixScanner scanner(CompilerPass pass) {
    return new IncludePrefixScanner(texts, pass.search(), MacroTracker.givenBy(pass.frontEnd()));
  }

  /** Passes that find headers alike share one tree. */
  private PreambleTree tree(CompilerPass pass) {
    return trees.computeIfAbsent(
        pass.headerView(),
        key -> {
          IncludePrefixScanner scanner = scanner(pass);
          Map<Path, IncludePrefix> prefixes = new HashMap<>();
          for (Path source : sources) {
            prefixes.put(source, scanner.prefixOf(source));
          }
          return new PreambleTree(prefixes, cuda);
        });
  }
}
