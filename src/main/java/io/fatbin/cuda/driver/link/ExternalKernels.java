package io.fatbin.cuda.driver.link;

import io.fatbin.cuda.binary.Dynamic;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.binary.LaunchStubs;
import io.fatbin.cuda.driver.link.device.DeviceCode;
import io.fatbin.cuda.driver.link.inputs.BuiltLibrary;
import io.fatbin.cuda.driver.link.inputs.LibraryResolver;
import io.fatbin.cuda.driver.link.inputs.LinkPlan;
import io.fatbin.cuda.model.options.CudaRuntime;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Checks and links launches of kernels from another compiler or from a shared library. */
final class ExternalKernels {
  private static final String LAUNCHES = "__cudaPushCallConfiguration";

  private final LinkPlan plan;
  private final Set<String> defined = new HashSet<>();
  private final Set<String> needed = new TreeSet<>();
  private final Set<String> neededByLaunchers = new TreeSet<>();

  private ExternalKernels(LinkPlan plan) {
    this.plan = plan;
  }

  /**
   * The flags that let each compiler's code launch the other's kernels.
   *
   * @throws BuildException if an object launches a kernel that its runtime does not know
   */
  static List<String> linkerFlags(LinkPlan plan) throws IOException {
    List<BuiltLibrary> libraries = LibraryResolver.ofBuild(plan);
    if (libraries.isEmpty() && !plan.mixed()) {
      return List.of();
    }
    ExternalKernels kernels = new ExternalKernels(plan);
    for (Path object : plan.objects()) {
      kernels.add(object, true);
    }
    for (BuiltLibrary library : libraries) {
      if (!library.shared()) {
        kernels.add(library.file(), false);
      }
    }
    kernels.needed.removeAll(kernels.defined);
    kernels.neededByLaunchers.removeAll(kernels.defined);
    for (BuiltLibrary library : libraries) {
      if (library.shared()) {
        kernels.refuseLaunches(library.file());
      }
    }
    return kernels.aliases();
  }

  private void add(Path file, boolean own) throws IOException {
    for (Elf object : DeviceCode.objectsIn(plan.directory().resolve(file))) {
      Set<String> undefined = new HashSet<>();
      for (Elf.Symbol symbol : object.symbols()) {
        if (!symbol.local()) {
          (symbol.defined() ? defined : undefined).add(symbol.name());
        }
      }
      needed.addAll(undefined);
      neededByLaunchers.addAll(own && undefined.contains(LAUNCHES) ? undefined : Set.of());
    }
  }

  /** A launch's configuration would be pushed in one runtime copy, and popped in another. */
  private void refuseLaunches(Path file) throws IOException {
    boolean sharedRuntime = plan.request().linking().runtime() == CudaRuntime.SHARED;
    for (Elf library : DeviceCode.objectsIn(plan.directory().resolve(file))) {
      if (sharedRuntime
          && Dynamic.of(library).needed().stream()
              .anyMatch(name -> name.startsWith("libcudart."))) {
        return;
      }
      for (Elf.Symbol symbol : library.dynamicSymbols()) {
        for (String kernel : kernelsOf(symbol, library)) {
          if (neededByLaunchers.contains(symbol.name()) || neededByLaunchers.contains(kernel)) {
            throw new BuildException(
                "error: %s launches the kernel %s of %s, which has a CUDA runtime of its own.\n"
                    + "Launch it from a function in that library, or link the library statically.",
                plan.subject(), kernel, file.getFileName());
          }
        }
      }
    }
  }

  /** Nvcc's stub has the name under which the library registers the kernel. */
  private List<String> kernelsOf(Elf.Symbol symbol, Elf library) {
    if (!symbol.defined()) {
      return List.of();
    }
    String name = symbol.name();
    boolean mayBeOfNvcc = name.startsWith("_Z") && !name.contains(LaunchStubs.PREFIX);
    boolean ofNvcc = mayBeOfNvcc && neededByLaunchers.contains(name) && library.hasString(name);
    return ofNvcc ? List.of(name) : LaunchStubs.kernelsOf(name);
  }

  private List<String> aliases() {
    Map<String, String> aliases = new TreeMap<>();
    for (String stub : needed) {
      LaunchStubs.kernelsOf(stub).stream()
          .filter(defined::contains)
          .forEach(kernel -> aliases.put(stub, kernel));
    }
    for (String stub : defined) {
      LaunchStubs.kernelsOf(stub).stream()
          .filter(needed::contains)
          .forEach(kernel -> aliases.put(kernel, stub));
    }
    List<String> flags = new ArrayList<>();
    aliases.forEach((name, target) -> {
      if ((name + target).matches("\\w+")) {
        flags.add("-Wl,--undefined=" + target + ",--defsym=" + name + "=" + target);
      }
    });
    return flags;
  }
}
