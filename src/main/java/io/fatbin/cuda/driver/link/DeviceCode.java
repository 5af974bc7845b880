package io.fatbin.cuda.driver.link;

import io.fatbin.cuda.binary.Archive;
import io.fatbin.cuda.binary.Bytes;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.binary.OffloadImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The relocatable device code among a link's inputs.
 *
 * @param units clang's objects that take part, in link order
 * @param fromNvcc objects and archives in nvcc's format, which nvlink reads itself
 */
record DeviceCode(List<Unit> units, List<Path> fromNvcc) {
  private static final String NVCC_SECTION = "__nv_relfatbin";

  /**
   * An object with device code.
   *
   * @param member its index among the file's objects
   */
  record Unit(Path file, int member) {
    Elf read(Path directory) throws IOException {
      return objects(directory.resolve(file)).get(member);
    }
  }

  private record Candidate(Unit unit, Elf object, boolean linked) {}

  boolean isEmpty() {
    return units.isEmpty() && fromNvcc.isEmpty();
  }

  /** Scans the inputs. Of an archive only the members count that host or device code needs. */
  static DeviceCode find(LinkPlan plan, LinkLine line) throws IOException {
    List<Candidate> candidates = new ArrayList<>();
    Set<Path> fromNvcc = new LinkedHashSet<>();
    Set<Path> seen = new HashSet<>();
    boolean fromClang = false;
    for (LinkLine.Input input : line.inputs()) {
      List<Elf> objects =
          seen.add(input.file()) ? objects(plan.directory().resolve(input.file())) : List.of();
      for (int i = 0; i < objects.size(); i++) {
        Elf object = objects.get(i);
        candidates.add(
            new Candidate(
                new Unit(input.file(), i),
                object,
                input.whole() || !input.file().toString().endsWith(".a")));
        fromClang |= !OffloadImage.in(object).isEmpty();
        if (!object.isLinked() && !object.sections(NVCC_SECTION).isEmpty()) {
          fromNvcc.add(input.file());
        }
      }
    }
    List<Unit> units = new ArrayList<>();
    plan.relocatable().forEach(object -> units.add(new Unit(object, 0)));
    if (fromClang) {
      units.addAll(select(plan, line, candidates));
    }
    return new DeviceCode(units, List.copyOf(fromNvcc));
  }

  /** Resolves symbols as a linker does, with host and device symbols together. */
  private static List<Unit> select(LinkPlan plan, LinkLine line, List<Candidate> candidates)
      throws IOException {
    Symbols symbols = new Symbols(line.undefined());
    for (Path object : plan.objects()) {
      symbols.add(new Unit(object, 0).read(plan.directory()));
    }
    boolean[] taken = new boolean[candidates.size()];
    for (int i = 0; i < taken.length; i++) {
      taken[i] = candidates.get(i).linked();
      if (taken[i]) {
        symbols.add(candidates.get(i).object());
      }
    }
    for (boolean more = true; more; ) {
      more = false;
      for (int i = 0; i < taken.length; i++) {
        if (!taken[i] && symbols.needs(candidates.get(i).object())) {
          symbols.add(candidates.get(i).object());
          taken[i] = true;
          more = true;
        }
      }
    }
    return IntStream.range(0, taken.length)
        .filter(i -> taken[i] && !OffloadImage.in(candidates.get(i).object()).isEmpty())
        .mapToObj(i -> candidates.get(i).unit())
        .toList();
  }

  /** The ELF objects in a file: itself, or an archive's members. */
  static List<Elf> objects(Path file) throws IOException {
    Bytes bytes = Bytes.of(file);
    List<Bytes> parts =
        Archive.matches(bytes) ? Archive.members(bytes, file.resolveSibling("")) : List.of(bytes);
    return parts.stream().filter(Elf::matches).map(Elf::new).toList();
  }
}
