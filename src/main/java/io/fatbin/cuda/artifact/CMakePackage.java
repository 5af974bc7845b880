package io.fatbin.cuda.artifact;

import io.fatbin.cuda.model.BuildRecord;
import io.fatbin.cuda.model.Dependency;
import io.fatbin.cuda.model.Project;
import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.options.CudaRuntime;
import io.fatbin.cuda.support.ClasspathText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes the files by which CMake's {@code find_package} finds the libraries in an unpacked zip.
 */
final class CMakePackage {
  private static final String OF_TOOLKIT =
      "cublas(Lt)?|cufftw?|curand|cusolver|cusparse|npp\\w+|nvjpeg|nvrtc|nvJitLink|cupti|culibos";

  private final String name;
  private final String version;
  private final List<String> dependencies;

  CMakePackage(Project project, String version, List<Dependency> dependencies) {
    this.name = project.id().split(":")[1];
    this.version = version;
    this.dependencies =
        dependencies.stream().map(each -> each.id().split(":")[1]).distinct().toList();
  }

  /** The files for a zip with these binaries. */
  List<ArtifactEntry> entries(List<BuildRecord.Binary> binaries, boolean hasHeaders) {
    List<BuildRecord.Binary> libraries =
        binaries.stream().filter(binary -> binary.path().startsWith("lib")).toList();
    if (libraries.isEmpty() && !hasHeaders) {
      return List.of();
    }
    StringBuilder targets = new StringBuilder();
    List<String> offered = new ArrayList<>();
    for (BuildRecord.Binary library : libraries) {
      // A plain link would succeed, and leave the kernels unregistered.
      if (library.isStatic() && library.rdc()) {
        targets.append(
            "message(STATUS "
                + quoted(library.path() + " has no target: build it with deviceLink")
                + ")\n");
      } else {
        offered.add(target(library, libraries));
        targets.append(describe(library, libraries));
      }
    }
    if (libraries.isEmpty()) {
      offered.add(name + "::" + name);
      targets.append("add_library(" + offered.getFirst() + " INTERFACE IMPORTED)\n");
    }
    Map<String, String> parts =
        Map.of(
            "NAME", name,
            "VERSION", quoted(version),
            "DEPENDENCIES", String.join(" ", dependencies),
            "OFFERED", String.join(" ", offered),
            "TOOLKIT", targets.indexOf("CUDA::") < 0 ? "" : "find_dependency(CUDAToolkit)\n",
            "TARGETS", targets.toString());
    String start = "lib/cmake/" + name + "/" + name.toLowerCase(Locale.ROOT) + "-";
    return Stream.of("config.cmake", "config-version.cmake")
        .map(file ->
            ArtifactEntry.ofText(
                start + file, ClasspathText.filled(CMakePackage.class, file, parts)))
        .toList();
  }

  private String target(BuildRecord.Binary library, List<BuildRecord.Binary> all) {
    boolean twin =
        library.isStatic()
            && all.stream()
                .anyMatch(other -> !other.isStatic() && other.name().equals(library.name()));
    return name + "::" + library.name().replaceAll("[^\\w.+-]", "_") + (twin ? "_static" : "");
  }

  private String describe(BuildRecord.Binary library, List<BuildRecord.Binary> all) {
    List<String> needs = new ArrayList<>();
    for (String need : library.isStatic() ? library.libraries() : List.<String>of()) {
      needs.add(
          all.stream()
              .filter(other -> other.name().equals(need))
              .findFirst()
              .map(other -> target(other, all))
              .orElse(outside(need)));
    }
    if (library.isStatic()
        && library.runtime() != CudaRuntime.NONE
        && !library.toolkit().startsWith("ROCm")) {
      needs.add(library.runtime() == CudaRuntime.STATIC ? "CUDA::cudart_static" : "CUDA::cudart");
    }
    return """
    add_library(%1$s %2$s IMPORTED)
    set_target_properties(%1$s PROPERTIES
      IMPORTED_LOCATION "${_prefix}/%3$s"
      IMPORTED_LINK_INTERFACE_LANGUAGES CXX)
    set_property(TARGET %1$s PROPERTY INTERFACE_LINK_LIBRARIES %4$s)
    """
        .formatted(
            target(library, all),
            library.isStatic() ? "STATIC" : "SHARED",
            escaped(library.path().toString()),
            needs.stream().map(CMakePackage::quoted).collect(Collectors.joining(" ")));
  }

  private static String outside(String library) {
    if (library.replaceFirst("_static$", "").matches(OF_TOOLKIT)) {
      return "CUDA::" + library;
    }
    return library.equals("cuda")
        ? "CUDA::cuda_driver"
        : "-l" + Request.Linking.libraryName(library);
  }

  private static String quoted(String text) {
    return '"' + escaped(text) + '"';
  }

  private static String escaped(String text) {
    return text.replaceAll("[\\\\\"$;]", "\\\\$0");
  }
}
