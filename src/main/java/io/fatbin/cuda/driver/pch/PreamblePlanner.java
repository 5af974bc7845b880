package io.fatbin.cuda.driver.pch;

import io.fatbin.cuda.driver.compile.CompileContext;
import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.driver.pch.prefix.IncludePrefix;
import io.fatbin.cuda.driver.pch.prefix.IncludePrefixScanner;
import io.fatbin.cuda.driver.pch.prefix.MacroTracker;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.FastPath;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.fs.FileText;
import io.fatbin.cuda.fs.Fingerprint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides which precompiled headers to make and use, for sources that have the same flags. */
public final class PreamblePlanner {
  /** More stale sources than this is a rebuild, not somebody editing. */
  private static final int EDITED_AT_ONCE = 2;

  private final CompileContext context;
  private final boolean cuda;
  private final boolean pinsDevice;
  private final PreambleCommands commands;
  private final Set<Path> sources = new LinkedHashSet<>();
  private final Map<String, Set<Path>> staleByVariant = new HashMap<>();
  private final Set<Path> edited = new HashSet<>();
  private final Map<String, IdentityHashMap<Set<Path>, Long>> staleUsers = new HashMap<>();
  private final Map<String, PreambleTree> trees = new HashMap<>();
  private final Map<String, ProjectPreambles> projectTrees = new HashMap<>();

  private final PreambleOutcomes outcomes = new PreambleOutcomes();
  private final PreambleValidator validator;
  private final ProjectPreambleCheck projectCheck;

  PreamblePlanner(CompileContext context, boolean cuda, int clangMajor) {
    this.context = context;
    this.cuda = cuda;
    this.pinsDevice = clangMajor >= 23;
    this.validator = new PreambleValidator(context);
    this.projectCheck = new ProjectPreambleCheck(context.texts(), context.project().directory());
    this.commands = new PreambleCommands(context.project(), context.cache());
  }

  /**
   * The fast path for one pass of a source.
   *
   * @param common makes the preambles: the pass without the module's header folders, so that they
   *     serve other modules too
   */
  public FastPath fastPath(CompilerPass pass, CompilerPass common, Path source) {
    sources.add(source);
    return new FastPath() {
      private @Nullable Path earlier;
      private @Nullable String earlierDoubt;
      private @Nullable Chain chain;

      @Override
      public String keyPart() {
        StringBuilder text = new StringBuilder();
        for (Preamble preamble : pinned(pass, source)) {
          text.append(preamble.text()).append('\n');
        }
        return text.toString();
      }

      @Override
      public void announce(@Nullable Path earlier) {
        // The host's pass will follow a device's, and its preambles are made ahead of time.
        if (stale(pass.variant()).add(source)) {
          staleUsers.clear();
        }
        stale(CompilerPass.HOST).add(source);
        if (earlier != null) {
          edited.add(source);
        }
        this.earlier = earlier;
      }

      @Override
      public String explanation() {
        return chain == null ? "" : chain.explanation();
      }

      @Override
      public Decision next(Iterator<Optional<HelperOutput>> answers) throws IOException {
        chain = new Chain(pass, common, source);
        // What was in doubt before an edit will be again, and the source would be compiled twice.
        if (earlierDoubt == null
            && earlier != null
            && chain.pinned.isEmpty()
            && Files.isRegularFile(earlier)) {
          earlierDoubt = chain.doubt(earlier);
        }
        // So will what was in doubt for another arch.
        // The answers depend on this doubt, so it is never changed.
        if (earlierDoubt == null && !pass.isHost() && chain.pinned.isEmpty()) {
          earlierDoubt = outcomes.deviceDoubt(source);
        }
        return earlierDoubt == null || earlierDoubt.isEmpty()
            ? chain.decide(answers)
            : chain.refuse(earlierDoubt);
      }
    };
  }

  /** The flags for the preamble with which a source's host pass has just succeeded, if any. */
  public List<String> usedOnHost(Path source) {
    return outcomes.usedOnHost(source);
  }

  /** The preambles that one pass of a source builds on, as far as they are known to be safe. */
  private final class Chain {
    private final CompilerPass pass;
    private final CompilerPass common;
    private final Path source;
    private final List<Preamble> pinned;
    private final Set<String> assumed = new HashSet<>();
    private final StringBuilder warnings = new StringBuilder();
    private PreambleDefinitions definitions = PreambleDefinitions.NONE;
    private @Nullable HelperOutput last;
    private @Nullable HelperOutput ofToolchain;
    private final List<String> used = new ArrayList<>();
    private String refusal = "";

    Chain(CompilerPass pass, CompilerPass common, Path source) {
      this.pass = pass;
      this.common = common;
      this.source = source;
      this.pinned = pinned(pass, source);
    }

    /** Requests each preamble in turn, and uses the last that is safe. */
    FastPath.Decision decide(Iterator<Optional<HelperOutput>> answers) throws IOException {
      for (Preamble preamble : pinned.isEmpty() ? tree(pass).chain(source) : pinned) {
        if (!answers.hasNext()) {
          Command helper = commands.precompile(common, preamble, last);
          boolean make = !pinned.isEmpty() || worthMaking(preamble, pass, source, helper);
          // OpenMP finds the device's functions through one of the lists.
          return pass.isOpenMpDevice()
              ? new FastPath.NeedsHelper(helper, last, make)
              : new FastPath.NeedsHelper(helper, last, make, EagerRecords::hideIn);
        }
        HelperOutput pch = answers.next().orElse(null);
        Set<String> macros = tree(pass).assumed(source, preamble);
        String doubt = pch == null ? "was not made" : validator.doubt(pch, preamble, pass, macros);
        if (pch == null || !doubt.isEmpty()) {
          refusal = "the preamble of " + preamble.title() + " " + doubt;
          break;
        }
        // The standard headers define nothing but the object that sets up the streams.
        boolean inspected = !preamble.isStandard() || definitions.definitions() > 0;
        if (inspected && !answers.hasNext()) {
          return new FastPath.NeedsHelper(commands.inspect(common, preamble, pch), pch, true);
        }
        if (inspected && !keepsOrder(answers.next())) {
          refusal = "the preamble of " + preamble.title() + " would reorder definitions";
          break;
        }
        last = pch;
        used.add(preamble.title());
        assumed.addAll(macros);
        warnings.append(pch.log());
      }
      ofToolchain = last;
      Optional<FastPath.Decision> request =
          refusal.isEmpty() && pinned.isEmpty() ? addProjectHeaders(answers) : Optional.empty();
      // CUDA's own headers cost every source too much to be given up.
      if (request.isEmpty()
          && last != null
          && (!cuda || !last.equals(ofToolchain))
          && outcomes.isOftenRejected(last)) {
        used.clear();
        return refuse("the output of other sources with its preamble was in doubt");
      }
      return request.orElseGet(() -> last == null ? new FastPath.Plain() : use(last));
    }

    /** Goes on with the preambles of the project's headers. Returns the next request, if any. */
    private Optional<FastPath.Decision> addProjectHeaders(Iterator<Optional<HelperOutput>> answers)
        throws IOException {
      String obstacle = ProjectPreambleCheck.obstacle(pass);
      for (ProjectPreambles.Link link : projectTree(pass).chain(source)) {
        Preamble preamble = link.preamble();
        if (!obstacle.isEmpty() || (preamble.hasThrust() && (pass.isHost() || pinsDevice))) {
          refusal =
              preamble.title()
                  + " is not precompiled "
                  + (obstacle.isEmpty() ? "with Thrust or CUB" : obstacle);
          break;
        }
        if (!answers.hasNext()) {
          boolean make =
              PreambleCosts.paysWithChecks(preamble.cost(), staleUsers(preamble, pass))
                  || isEditedAgain(source, link.files());
          Command helper = commands.precompileProject(pass, preamble, last);
          return Optional.of(new FastPath.NeedsHelper(helper, last, make));
        }
        HelperOutput pch = answers.next().orElse(null);
        String doubt = pch == null ? "was not made" : doubt(pch, link);
        List<Optional<HelperOutput>> ir = new ArrayList<>();
        for (HelperOutput base :
            doubt.isEmpty() ? Arrays.asList(pch, last) : List.<HelperOutput>of()) {
          if (!answers.hasNext()) {
            return Optional.of(
                new FastPath.NeedsHelper(commands.toIr(pass, preamble, base), base, true));
          }
          ir.add(answers.next());
        }
        if (doubt.isEmpty() && !ProjectPreambleCheck.sameIr(ir.getFirst(), ir.get(1))) {
          doubt = "would reorder definitions, or forget that host code uses a device variable";
        }
        if (pch == null || !doubt.isEmpty()) {
          refusal = "the preamble of " + preamble.title() + " " + doubt;
          break;
        }
        last = pch;
        used.add(preamble.title());
        warnings.append(pch.log());
      }
      return Optional.empty();
    }

    private String doubt(HelperOutput pch, ProjectPreambles.Link link) {
      Set<String> macros = new HashSet<>();
      link.whole().forEach(header -> macros.addAll(header.assumed()));
      // All of these now come before the project's headers.
      Set<String> passed = tree(pass).prefix(source).assumedBy(tree(pass).headers(source));
      String doubt = projectCheck.doubt(pch, pass, link.whole());
      doubt = doubt.isEmpty() ? validator.mention(pch, macros, file -> true) : doubt;
      return doubt.isEmpty() ? validator.mention(pch, passed, pass.search()::inToolchain) : doubt;
    }

    FastPath.Decision refuse(String reason) {
      refusal = reason;
      return new FastPath.Plain();
    }

    String explanation() {
      String end = tree(pass).prefix(source).end();
      return (used.isEmpty() ? "uses no preamble" : "uses preambles of " + String.join(", ", used))
          + (refusal.isEmpty() ? "" : "; " + refusal)
          + (end.isEmpty() ? "" : "; its leading includes end in " + end);
    }

    private String doubt(Path output) {
      return PreambleOutputCheck.doubt(FileText.bytesOf(output), pass.isHost(), !pinned.isEmpty());
    }

    /** The doubt about an output. Called from the workers. */
    private String judge(Path output, HelperOutput pch, boolean own) {
      String doubt = doubt(output) + (own ? projectCheck.doubtAboutOutput(output, pch, pass) : "");
      outcomes.add(source, pass, pch, doubt);
      return doubt;
    }

    private boolean keepsOrder(Optional<HelperOutput> ir) {
      PreambleDefinitions below = definitions;
      Optional<PreambleDefinitions> found = validator.definitions(ir);
      definitions = found.orElse(below);
      return found.isPresent()
          && (definitions.keepsOrder(below)
              || (!pinned.isEmpty() && pass.isHost() && definitions.initializers() <= 1));
    }

    private FastPath.Shortened use(HelperOutput pch) {
      IncludePrefix prefix = tree(pass).prefix(source);
      HelperOutput shared = ofToolchain;
      boolean own = !pch.equals(shared);
      return new FastPath.Shortened(
          command ->
              (own && !pass.isHost()
                      ? command.checking(ProjectPreambleCheck::checkDeviceIr)
                      : command)
                  .plus(PreambleCommands.using(pass, pch)),
          pch,
          new FastPath.ShadowingPaths(
              pass.tool().identity() + (shared == null ? "" : shared.id()),
              () ->
                  pass.dependencies()
                      .placesBeyond(
                          common.dependencies(), shared == null ? Set.of() : shared.read())),
          // A file may have been edited since it was scanned, and before the compile started.
          read ->
              scanner(pass).prefixOf(source).hasHeadersOf(prefix)
                  && validator.bearsOut(read, assumed, pass),
          output -> judge(output, pch, own),
          log -> {
            String all = commands.withoutPreamble(warnings + log);
            return own ? projectCheck.withRelativePaths(all) : all;
          });
    }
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

  private Set<Path> stale(String variant) {
    return staleByVariant.computeIfAbsent(variant, key -> new HashSet<>());
  }

  private boolean worthMaking(Preamble preamble, CompilerPass pass, Path source, Command helper) {
    return PreambleCosts.pays(preamble, staleUsers(preamble, pass))
        || isEditedAgain(source, List.of())
        // Modules of one source each would otherwise never have one.
        || context.cache().wantedByAnother(helper.commandDigest(), context.project().id() + source);
  }

  private long staleUsers(Preamble preamble, CompilerPass pass) {
    Set<Path> stale = stale(pass.variant());
    return staleUsers
        .computeIfAbsent(pass.variant(), key -> new IdentityHashMap<>())
        .computeIfAbsent(preamble.users(), users -> users.stream().filter(stale::contains).count());
  }

  /**
   * Whether somebody keeps editing a source, and not these headers. Its own preambles would only
   * slow a single edit down.
   */
  private boolean isEditedAgain(Path source, List<Path> headers) {
    if (!edited.contains(source) || stale(CompilerPass.HOST).size() > EDITED_AT_ONCE) {
      return false;
    }
    Path folder = context.project().directory();
    String stamps = Fingerprint.ofStamps(headers.stream().map(folder::resolve).toList());
    return context.cache().wantedByAnother(folder.resolve(source) + stamps, context.round());
  }

  private ProjectPreambles projectTree(CompilerPass pass) {
    return projectTrees.computeIfAbsent(
        pass.headerView(), key -> new ProjectPreambles(tree(pass), scanner(pass)));
  }

  private IncludePrefixScanner scanner(CompilerPass pass) {
    return new IncludePrefixScanner(
        context.texts(), pass.search(), MacroTracker.givenBy(pass.frontEnd()));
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
          return new PreambleTree(prefixes, cuda, cuda && scanner.mayUseTextures(sources));
        });
  }
}
