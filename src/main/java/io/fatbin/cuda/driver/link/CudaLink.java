package io.fatbin.cuda.driver.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.driver.device.Image;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** CUDA's device link: one fatbin, and code that registers it and all that it holds. */
final class CudaLink extends NvidiaLink {
  private static final String NVCC_HOOK = "__cudaRegisterLinkedBinary";
  private static final Pattern LINKED_MODULE = Pattern.compile("DEFINE_REGISTER_FUNC\\((\\w+)\\)");

  CudaLink(LinkPlan plan, DeviceCode code) {
    super(plan, code);
    Set<Path> fromNvcc = new LinkedHashSet<>(code.fromNvcc());
    // For launches from device code. Nvlink leaves it out where nothing calls it.
    plan.toolchain()
        .toolkit()
        .library("libcudadevrt.a")
        .ifPresent(
            runtime -> {
              fromNvcc.add(runtime);
              libraries.add(runtime.toString());
            });
    List<Image> images = link(fromNvcc);
    Path fatbin = file("linked.fatbin");
    jobs.add(tools.bundleLinked(plan.subject(), images, fatbin));
    checkLaunches(images);
    List<Path> inputs = new ArrayList<>(fromNvcc);
    images.forEach(image -> inputs.add(modules(image.arch())));
    Registration.add(
        this,
        "cuda.c",
        inputs,
        List.of(fatbin),
        () ->
            Registration.path("FATBIN", fatbin)
                + Registration.list("NVCC_MODULES", nvccModules(images, fromNvcc)));
  }

  /** Nvlink lists bare cubins as modules too; those have no constructor that calls in. */
  private Set<String> nvccModules(List<Image> images, Set<Path> fromNvcc) throws IOException {
    Set<String> linked = new HashSet<>();
    for (Image image : images) {
      LINKED_MODULE
          .matcher(Files.readString(plan.directory().resolve(modules(image.arch())), ISO_8859_1))
          .results()
          .forEach(module -> linked.add(NVCC_HOOK + module.group(1)));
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
