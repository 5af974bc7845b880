package io.fatbin.cuda.driver.pch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.driver.compile.CompileContext;
import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.driver.includes.ScannedFiles;
import io.fatbin.cuda.driver.pch.prefix.MacroTracker;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.fs.Snapshot;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Decides whether a precompiled header (preamble) is safe for a source. Caches what it reads. */
final class PreambleValidator {
  private final ScannedFiles texts;
  private final CompileContext context;
  private final Map<HelperOutput, Optional<Path>> projectFiles = new HashMap<>();
  private final Map<HelperOutput, PreambleDefinitions> definitions = new HashMap<>();
  private final Map<Path, int[]> words = new ConcurrentHashMap<>();
  private final Map<String, int[]> vocabularies = new HashMap<>();

  PreambleValidator(CompileContext context) {
    this.context = context;
    this.texts = context.texts();
  }

  /**
   * Why a pass may not use a preamble, in a source that has set or tested these macros first; else
   * empty.
   */
  String doubt(HelperOutput pch, Preamble preamble, CompilerPass pass, Set<String> macros) {
    Optional<Path> own = projectFileIn(pch, pass);
    if (own.isPresent()) {
      return "would hold the project's " + own.get();
    }
    if (losesDefinitions(pch, preamble, pass)) {
      return "would lose definitions on OpenMP's device side";
    }
    return mention(pch, macros, file -> true);
  }

  /** Says which of the macros occurs in a preamble's files of some kind; empty if none does. */
  String mention(HelperOutput pch, Set<String> macros, Predicate<Path> kind) {
    for (Snapshot files : macros.isEmpty() ? List.<Snapshot>of() : pch.sources()) {
      if (files.read().stream().anyMatch(kind)) {
        int[] codes = vocabularies.computeIfAbsent(files.id(), id -> vocabulary(files));
        for (String name : macros) {
          if (Arrays.binarySearch(codes, name.hashCode()) >= 0) {
            return "mentions " + name + ", which the source sets or tests first";
          }
        }
      }
    }
    return "";
  }

  /** A project's file gets in when it shadows a header that the toolchain's include. */
  private Optional<Path> projectFileIn(HelperOutput pch, CompilerPass pass) {
    return projectFiles.computeIfAbsent(
        pch,
        key -> pch.read().stream().filter(file -> !pass.search().inToolchain(file)).findFirst());
  }

  /**
   * A preamble for OpenMP's device side loses what is defined and not inline. Of the standard
   * headers, only clang's wrapper of {@code <complex>} has such functions.
   */
  private static boolean losesDefinitions(HelperOutput pch, Preamble preamble, CompilerPass pass) {
    return pass.isOpenMpDevice()
        && (!preamble.isStandard()
            || pch.read().stream()
                .anyMatch(file -> file.endsWith("__clang_cuda_complex_builtins.h")));
  }

  /**
   * Whether none of the toolchain's headers that a compile read besides its preamble goes against
   * what the include prefix assumed. Called from the workers.
   */
  boolean bearsOut(Collection<Path> read, Set<String> assumed, CompilerPass pass) {
    return assumed.isEmpty()
        || read.stream()
            .filter(pass.search()::inToolchain)
            .flatMap(file -> texts.of(file).items().stream())
            .noneMatch(item -> MacroTracker.contradicts(item, assumed));
  }

  /** Reads what the inspection of a preamble gave. */
  Optional<PreambleDefinitions> definitions(Optional<HelperOutput> ir) {
    try {
      if (ir.isPresent() && !definitions.containsKey(ir.get())) {
        definitions.put(
            ir.get(), PreambleDefinitions.of(Files.readAllLines(ir.get().file(), ISO_8859_1)));
      }
      return ir.map(definitions::get);
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /**
   * The words' sorted hash codes, some of them repeated. They are cached, as nearly every include
   * prefix has a guard.
   */
  private int[] vocabulary(Snapshot files) {
    byte[] bytes = context.remember("words " + files.id(), () -> readVocabulary(files));
    IntBuffer stored = ByteBuffer.wrap(bytes).asIntBuffer();
    int[] codes = new int[stored.remaining()];
    stored.get(codes);
    return codes;
  }

  private byte[] readVocabulary(Snapshot files) {
    // Every job waits for this, so the other cores are idle.
    int[] all =
        files.read().parallelStream()
            .flatMapToInt(file -> Arrays.stream(words.computeIfAbsent(file, this::wordCodes)))
            .toArray();
    Arrays.sort(all);
    ByteBuffer codes = ByteBuffer.allocate(all.length * Integer.BYTES);
    codes.asIntBuffer().put(all);
    return codes.array();
  }

  private int[] wordCodes(Path file) {
    return texts.words(file).stream().mapToInt(String::hashCode).toArray();
  }
}
