package io.fatbin.cuda.driver.arch;

import io.fatbin.cuda.driver.compile.CompileContext;
import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.driver.includes.HeaderSearchPath;
import io.fatbin.cuda.driver.includes.Include;
import io.fatbin.cuda.driver.includes.ProjectHeaders;
import io.fatbin.cuda.engine.graph.DependencyParser;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.fs.FileMemo;
import io.fatbin.cuda.fs.FileText;
import io.fatbin.cuda.fs.Snapshot;
import io.fatbin.cuda.process.ResponseFiles;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Finds the {@link ArchTests} of a whole source, with its headers. It remembers each file's. */
public final class ArchDependence {
  /** The uses of the arch in these matter only to a text that has a test of its own. */
  private static final Pattern NEUTRAL =
      Pattern.compile(
          ".*/(__clang_cuda_runtime_wrapper\\.h|cuda_device_runtime_api\\.h|nv/target|nv/detail/\\w+)");

  /** These libraries compute with the arch's value. */
  private static final Pattern BY_ARCH = Pattern.compile(Include.OF_CUDA_LIBRARIES);

  private record Scanned(BitSet boundaries, boolean usesArchSpecificCode, BitSet guessed) {}

  private final CompileContext context;
  private final HeaderSearchPath search;
  private final ProjectHeaders headers;
  private final String flags;
  private final Pattern onlyIfUsed;
  private final FileMemo<Scanned> projectFiles;
  private final Map<String, BitSet> ofToolchain = new ConcurrentHashMap<>();

  /** Which outputs of front ends use arch-specific code. Their paths follow from their content. */
  private final Map<Path, Boolean> outputsUse = new ConcurrentHashMap<>();

  /**
   * Creates the finder for a pass.
   *
   * @param onlyIfUsed the names of the toolchain's headers whose tests matter only to a source that
   *     uses arch-specific code
   */
  public ArchDependence(CompilePlan plan, CompilerPass pass, Pattern onlyIfUsed) {
    this.onlyIfUsed = onlyIfUsed;
    context = plan.context();
    search = pass.search();
    projectFiles = FileMemo.ofText(plan.directory(), ArchDependence::scan);
    headers =
        new ProjectHeaders(
            context.texts(), List.copyOf(context.includeDirectories(plan.request())));
    flags =
        String.join("\n", ResponseFiles.expand(pass.dependencies().userFlags(), plan.directory()));
  }

  /** A guess from the project's files, made before any compile so that no arch waits in vain. */
  public BitSet forecast(Path source) {
    BitSet boundaries = new BitSet();
    for (Path file : headers.closure(source)) {
      boundaries.or(projectFiles.get(file).guessed());
    }
    return boundaries;
  }

  /** The boundaries of all that a front end has read, as those files are now. */
  public BitSet of(HelperOutput ir) {
    return of(ir, false);
  }

  /** The same, where the source may be known to use arch-specific code. */
  public BitSet of(HelperOutput ir, boolean knownToUse) {
    BitSet boundaries = ArchTests.boundariesInProject(flags);
    boolean used = knownToUse || ArchTests.usesArchSpecificCode(flags);
    try {
      used |=
          outputsUse.computeIfAbsent(
              ir.file(), file -> ArchTests.usesArchSpecificCode(FileText.bytesOf(file)));
      for (Path file : ir.read()) {
        if (!search.inToolchain(file)) {
          Scanned scanned = projectFiles.get(file);
          boundaries.or(scanned.boundaries());
          used |= scanned.usesArchSpecificCode();
        }
      }
      for (Snapshot files : ir.sources()) {
        boundaries.or(ofToolchain(files, used));
      }
    } catch (UncheckedIOException _) {
      return ArchTests.everyBoundary();
    }
    // For a third launch bound, which no header tests.
    boundaries.set(900, boundaries.get(900) || used);
    return boundaries;
  }

  /**
   * The dependencies of a job that takes a front end's result, in addition to that one's. Naming
   * the project's files again has the engine notice an edit to one while {@link #of} reads it.
   */
  public DependencyParser rereading(Collection<Path> files) {
    List<Path> own = files.stream().filter(file -> !search.inToolchain(file)).sorted().toList();
    DependencyParser.Group project = new DependencyParser.Group(own, List::of);
    return (_, _) -> new DependencyParser.Dependencies(List.of(project), true);
  }

  /** Most sources read the same hundreds of headers, so the cache keeps their result. */
  private BitSet ofToolchain(Snapshot files, boolean used) {
    return ofToolchain.computeIfAbsent(
        "arch tests " + onlyIfUsed + used + files.id(),
        key -> {
          List<Path> read = files.read().stream().filter(search::inToolchain).toList();
          return read.isEmpty()
              ? new BitSet()
              : BitSet.valueOf(context.remember(key, () -> scan(read, used)));
        });
  }

  private byte[] scan(List<Path> toolchain, boolean used) {
    BitSet boundaries = new BitSet();
    for (Path file : toolchain) {
      String name = String.valueOf(file.getFileName());
      if (!NEUTRAL.matcher(file.toString()).matches()
          && (used || !onlyIfUsed.matcher(name).matches())) {
        boundaries.or(ArchTests.boundaries(FileText.bytesOf(file)));
      }
    }
    return boundaries.toByteArray();
  }

  private static Scanned scan(String text) {
    BitSet boundaries = ArchTests.boundariesInProject(text);
    boolean uses = ArchTests.usesArchSpecificCode(text);
    // A result that holds the time of day is not kept, so no other arch could take it.
    boolean never =
        BY_ARCH.matcher(text).find() || text.contains("__TIME") || text.contains("__DATE__");
    BitSet guessed = never ? ArchTests.everyBoundary() : (BitSet) boundaries.clone();
    if (uses || text.contains("<mma.h>") || text.contains("\"mma.h\"")) {
      List.of(800, 900).forEach(guessed::set);
    }
    return new Scanned(boundaries, uses, guessed);
  }
}
