package io.fatbin.cuda.driver.headers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.engine.Aid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Judges whether a preamble that has been made may be used. Remembers what it has read. */
final class Soundness {
  private final SourceTexts texts;
  private final Map<Aid, Boolean> onlyToolchain = new HashMap<>();
  private final Map<Aid, Footprint> footprints = new HashMap<>();
  private final Map<Path, Set<String>> words = new HashMap<>();
  private final Map<Aid, Set<String>> vocabularies = new HashMap<>();

  Soundness(SourceTexts texts) {
    this.texts = texts;
  }

  /** A project's file gets in when it shadows a header that the toolchain's include. */
  boolean holdsOnlyToolchain(Aid aid, Pass pass) {
    return onlyToolchain.computeIfAbsent(
        aid, key -> aid.read().stream().allMatch(pass.search()::inToolchain));
  }

  /**
   * A preamble for OpenMP's device side loses what is defined and not inline. Of the standard
   * headers, only clang's wrapper of {@code <complex>} has such functions.
   */
  static boolean losesDefinitions(Aid aid, Preamble preamble, Pass pass) {
    return pass.isOpenMpDevice()
        && (!preamble.isStandard()
            || aid.read().stream()
                .anyMatch(file -> file.endsWith("__clang_cuda_complex_builtins.h")));
  }

  /** Whether none of the names occurs in the preamble's headers. */
  boolean knowsNoneOf(Aid aid, Set<String> names) {
    return names.isEmpty()
        || Collections.disjoint(vocabularies.computeIfAbsent(aid, this::vocabulary), names);
  }

  /** Reads what the inspection of a preamble gave. */
  Optional<Footprint> footprint(Optional<Aid> ir) {
    try {
      if (ir.isPresent() && !footprints.containsKey(ir.get())) {
        footprints.put(ir.get(), Footprint.of(Files.readAllLines(ir.get().file(), ISO_8859_1)));
      }
      return ir.map(footprints::get);
    } catch (IOException evicted) {
      return Optional.empty();
    }
  }

  private Set<String> vocabulary(Aid aid) {
    Set<String> all = new HashSet<>();
    aid.read().forEach(file -> all.addAll(words.computeIfAbsent(file, texts::words)));
    return all;
  }
}
