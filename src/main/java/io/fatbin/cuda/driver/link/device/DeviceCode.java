package io.fatbin.cuda.driver.link.device;

import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.binary.Archive;
import io.fatbin.cuda.binary.Bytes;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.model.gpu.Offload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The relocatable device code of one kind (CUDA, HIP or OpenMP) among a link's inputs.
 *
 * @param units clang's objects that take part, in link order
 * @param fromNvcc objects and archives in nvcc's format, which nvlink reads itself
 */
public record DeviceCode(Offload offload, List<Unit> units, List<Path> fromNvcc) {
  /**
   * An object with device code.
   *
   * @param member its index among the file's objects
   */
  record Unit(Path file, int member, Offload offload, boolean bitcode) {}

  /** One for each kind of which there is any. */
  static List<DeviceCode> byKind(List<Unit> units, List<Path> fromNvcc) {
    List<DeviceCode> kinds = new ArrayList<>();
    for (Offload offload : Offload.values()) {
      List<Unit> own = units.stream().filter(unit -> unit.offload() == offload).toList();
      DeviceCode code =
          new DeviceCode(offload, own, offload == Offload.CUDA ? fromNvcc : List.of());
      if (!code.files().isEmpty()) {
        kinds.add(code);
      }
    }
    return kinds;
  }

  public List<Path> files() {
    return Stream.concat(units.stream().map(Unit::file), fromNvcc.stream()).distinct().toList();
  }

  /** The units' objects, with each archive read once. */
  List<Elf> objects(Path directory) throws IOException {
    Map<Path, List<Elf>> byFile = new HashMap<>();
    List<Elf> objects = new ArrayList<>();
    for (Unit unit : units) {
      if (!byFile.containsKey(unit.file())) {
        byFile.put(unit.file(), objectsIn(directory.resolve(unit.file())));
      }
      objects.add(requireNonNull(byFile.get(unit.file())).get(unit.member()));
    }
    return objects;
  }

  /** The ELF objects in a file: itself, or an archive's members. */
  public static List<Elf> objectsIn(Path file) throws IOException {
    Bytes bytes = Bytes.of(file);
    List<Bytes> parts =
        Archive.matches(bytes) ? Archive.members(bytes, file.resolveSibling("")) : List.of(bytes);
    return parts.stream().filter(Elf::matches).map(Elf::new).toList();
  }
}
