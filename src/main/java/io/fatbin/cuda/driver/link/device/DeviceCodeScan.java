package io.fatbin.cuda.driver.link.device;

import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.binary.Fatbin;
import io.fatbin.cuda.binary.OffloadImage;
import io.fatbin.cuda.driver.compile.DeviceFormat;
import io.fatbin.cuda.driver.link.inputs.BuiltLibrary;
import io.fatbin.cuda.driver.link.inputs.LibraryResolver;
import io.fatbin.cuda.driver.link.inputs.LinkLineParser;
import io.fatbin.cuda.driver.link.inputs.LinkPlan;
import io.fatbin.cuda.model.gpu.GpuTarget;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Looks for relocatable device code in a link's inputs. */
public final class DeviceCodeScan {
  static final String NVCC_SECTION = "__nv_relfatbin";

  private record Candidate(Path file, int member, Elf object, boolean linked) {
    DeviceCode.Unit unit(OffloadImage image) {
      return new DeviceCode.Unit(file, member, image.offload(), !Elf.matches(image.content()));
    }
  }

  private DeviceCodeScan() {}

  /** Before the build only the module's own objects are known to hold any. */
  public static List<DeviceCode> ofOwnObjects(LinkPlan plan) {
    return DeviceCode.byKind(ownUnits(plan), ownFromNvcc(plan));
  }

  /** Scans the inputs. Of an archive only the members count that host or device code needs. */
  public static List<DeviceCode> of(LinkPlan plan, LinkLineParser line) throws IOException {
    List<Candidate> candidates = new ArrayList<>();
    Set<Path> fromNvcc = new LinkedHashSet<>(ownFromNvcc(plan));
    Set<Path> seen = new HashSet<>();
    for (LinkLineParser.Input input : line.inputs()) {
      Path file = input.file();
      if (seen.add(file)) {
        List<Elf> objects = DeviceCode.objectsIn(plan.directory().resolve(file));
        boolean linked = input.whole() || !file.toString().endsWith(".a");
        for (int i = 0; i < objects.size(); i++) {
          candidates.add(new Candidate(file, i, objects.get(i), linked));
        }
      }
    }
    List<DeviceCode.Unit> units = ownUnits(plan);
    if (candidates.stream()
        .anyMatch(each -> !OffloadImage.in(each.object()).isEmpty() || isFromNvcc(each.object()))) {
      for (Candidate each : select(plan, line, candidates)) {
        OffloadImage.in(each.object()).stream().map(each::unit).distinct().forEach(units::add);
        requireArchs(plan, each.object());
      }
      candidates.stream()
          .filter(each -> isFromNvcc(each.object()))
          .forEach(each -> fromNvcc.add(each.file()));
    }
    return DeviceCode.byKind(units, List.copyOf(fromNvcc));
  }

  private static List<DeviceCode.Unit> ownUnits(LinkPlan plan) {
    List<DeviceCode.Unit> units = new ArrayList<>();
    for (Map.Entry<Path, DeviceFormat> object : plan.relocatable().entrySet()) {
      DeviceFormat format = object.getValue();
      if (format.packaged()) {
        units.add(new DeviceCode.Unit(object.getKey(), 0, format.offload(), format.bitcode()));
      }
    }
    return units;
  }

  private static List<Path> ownFromNvcc(LinkPlan plan) {
    return plan.relocatable().entrySet().stream()
        .filter(each -> !each.getValue().packaged())
        .map(Map.Entry::getKey)
        .toList();
  }

  private static boolean isFromNvcc(Elf object) {
    return !object.isLinked() && !object.sections(NVCC_SECTION).isEmpty();
  }

  /** Nvlink only warns of an object that lacks the arch, and leaves its kernels out. */
  private static void requireArchs(LinkPlan plan, Elf object) {
    for (Elf.Section section :
        isFromNvcc(object) ? object.sections(NVCC_SECTION) : List.<Elf.Section>of()) {
      List<Fatbin.Image> images = Fatbin.images(object.content(section));
      for (GpuTarget target : plan.toolchain().targets()) {
        if (images.stream().noneMatch(image -> image.serves(target.arch()))) {
          List<?> archs = images.stream().map(Fatbin.Image::arch).distinct().toList();
          throw DeviceLink.lacks(object.name(), archs, target.arch());
        }
      }
    }
  }

  /** Resolves symbols as a linker does, with host and device symbols together. */
  private static List<Candidate> select(
      LinkPlan plan, LinkLineParser line, List<Candidate> candidates) throws IOException {
    SymbolResolver symbols = new SymbolResolver(line.undefined());
    for (Path object : plan.objects()) {
      DeviceCode.objectsIn(plan.directory().resolve(object)).forEach(symbols::add);
    }
    // What nvcc's device code needs cannot be read, so it gets all, as it does from nvlink.
    List<Path> ofBuild = LibraryResolver.ofBuild(plan).stream().map(BuiltLibrary::file).toList();
    boolean needsAll =
        !ownFromNvcc(plan).isEmpty()
            || candidates.stream()
                .anyMatch(each -> ofBuild.contains(each.file()) && isFromNvcc(each.object()));
    boolean[] taken = new boolean[candidates.size()];
    for (int i = 0; i < taken.length; i++) {
      Candidate each = candidates.get(i);
      taken[i] = each.linked() || (needsAll && !OffloadImage.in(each.object()).isEmpty());
      if (taken[i]) {
        symbols.add(each.object());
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
        .filter(i -> taken[i])
        .mapToObj(candidates::get)
        .toList();
  }
}
