package io.fatbin.cuda.driver.headers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.engine.Aid;
import io.fatbin.cuda.engine.Cache;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Judges whether a preamble that has been made may be used. Remembers what it has read. */
final class Soundness {
  private final SourceTexts texts;
  private final Cache cache;
  private final Map<Aid, Boolean> onlyToolchain = new HashMap<>();
  private final Map<Aid, Footprint> footprints = new HashMap<>();
  private final Map<Path, Set<String>> words = new HashMap<>();
  private final Map<Aid, int[]> vocabularies = new HashMap<>();

  Soundness(SourceTexts texts, Cache cache) {
    this.cache = cache;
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
    return names.stream()
        .allMatch(
            name ->
                Arrays.binarySearch(
                        vocabularies.computeIfAbsent(aid, this::vocabulary), name.hashCode())
                    < 0);
  }

  /**
   * Whether none of the toolchain's headers that a compile read besides its preamble goes against
   * what the lead assumed. Called from the workers.
   */
  boolean bearsOut(Collection<Path> read, Set<String> assumed, Pass pass) {
    return assumed.isEmpty()
        || read.stream()
            .filter(pass.search()::inToolchain)
            .flatMap(file -> texts.of(file).items().stream())
            .noneMatch(item -> Macros.contradicts(item, assumed));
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

  /** The sorted hash codes of the words. Nearly every lead has a guard, so the cache keeps them. */
  private int[] vocabulary(Aid aid) {
    IntBuffer stored =
        ByteBuffer.wrap(cache.remember("words " + aid.id(), () -> readVocabulary(aid)))
            .asIntBuffer();
    int[] codes = new int[stored.remaining()];
    stored.get(codes);
    return codes;
  }

  private byte[] readVocabulary(Aid aid) {
    Set<String> all = new HashSet<>();
    aid.read().forEach(file -> all.addAll(words.computeIfAbsent(file, texts::words)));
    ByteBuffer codes = ByteBuffer.allocate(all.size() * Integer.BYTES);
    all.stream().mapToInt(String::hashCode).sorted().forEach(codes::putInt);
    return codes.array();
  }
}
