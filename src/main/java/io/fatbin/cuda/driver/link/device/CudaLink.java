package io.fatbin.cuda.driver.link.device;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.binary.DeviceNames;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.binary.LaunchStubs;
import io.fatbin.cuda.driver.device.DeviceImage;
import io.fatbin.cuda.driver.link.inputs.LinkPlan;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** CUDA's device link: one fatbin, and code that registers it and all that it holds. */
final class CudaLink extends NvlinkDeviceLink {
  private static final String NVCC_HOOK = "__cudaRegisterLinkedBinary";
  private static final Pattern LINKED_MODULE = Pattern.compile("DEFINE_REGISTER_FUNC\\((\\w+)\\)");

  CudaLink(LinkPlan plan, DeviceCode code) {
    super(plan, code);
    Set<Path> fromNvcc = new LinkedHashSet<>(code.fromNvcc());
    // For launches from device code. Nvlink leaves it out where nothing calls it.
    Optional<Path> runtime = plan.toolchain().toolkit().library("libcudadevrt.a");
    if (runtime.isPresent()) {
      fromNvcc.add(runtime.get());
      libraries.add(runtime.get().toString());
    }
    List<DeviceImage> images = link(fromNvcc);
    Path fatbin = file("linked.fatbin");
    jobs.add(tools.bundleLinked(plan.subject(), images, fatbin));
    checkLaunches(images);
    RelocatableFatbins relocatable = new RelocatableFatbins(this);
    Set<Path> inputs = new LinkedHashSet<>(fromNvcc);
    inputs.addAll(code.files());
    images.forEach(image -> inputs.add(modules(image.arch())));
    RegistrationCode.add(
        this,
        "cuda.c",
        List.copyOf(inputs),
        List.of(fatbin, relocatable.file()),
        () ->
            RegistrationCode.path("FATBIN", fatbin)
                + relocatable.macros()
                + tables()
                + RegistrationCode.list("NVCC_MODULES", nvccModules(images, fromNvcc)));
  }

  /** The macros for the tables in which clang lists what to register. */
  private String tables() throws IOException {
    Map<String, String> tables = new TreeMap<>();
    Set<String> entries = new TreeSet<>();
    List<Elf> objects = code.objects(plan.directory());
    for (int i = 0; i < objects.size(); i++) {
      Elf object = objects.get(i);
      boolean surelyLinked = plan.objects().contains(code.units().get(i).file());
      List<Long> sections = new ArrayList<>();
      for (String table : DeviceNames.ENTRY_TABLES) {
        for (Elf.Section section : object.sections(table)) {
          sections.add((long) section.index());
          tables.merge(
              table, surelyLinked ? "" : "weak", (one, other) -> one.isEmpty() ? one : other);
        }
      }
      for (Elf.Symbol symbol : object.symbols()) {
        if (!symbol.local() && sections.contains(symbol.section())) {
          entries.add("\"" + symbol.name() + "\"");
        } else if (sections.isEmpty()
            && symbol.defined()
            && symbol.name().contains(LaunchStubs.PREFIX)) {
          throw new BuildException(
              "error: %s has kernels, but lists them in no table that the plugin knows, so none"
                  + " would be registered.\n"
                  + "Build it with nvcc, or with clang 19 to 23.",
              object.name());
        }
      }
    }
    List<String> items = new ArrayList<>();
    tables.forEach((table, linkage) -> items.add(table + ", " + linkage));
    return RegistrationCode.list("TABLES", items) + RegistrationCode.list("ENTRIES", entries);
  }

  /** Nvlink lists bare cubins as modules too; those have no constructor that calls in. */
  private Set<String> nvccModules(List<DeviceImage> images, Set<Path> fromNvcc) throws IOException {
    Set<String> linked = new HashSet<>();
    for (DeviceImage image : images) {
      String text = Files.readString(plan.directory().resolve(modules(image.arch())), ISO_8859_1);
      LINKED_MODULE.matcher(text).results().forEach(each -> linked.add(NVCC_HOOK + each.group(1)));
    }
    Set<String> modules = new TreeSet<>();
    for (Path file : fromNvcc) {
      for (Elf object : DeviceCode.objectsIn(plan.directory().resolve(file))) {
        object.symbols().stream()
            .map(Elf.Symbol::name)
            .filter(linked::contains)
            .forEach(hook -> modules.add(hook.substring(NVCC_HOOK.length())));
      }
    }
    return modules;
  }
}
