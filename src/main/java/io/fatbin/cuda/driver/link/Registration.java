package io.fatbin.cuda.driver.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.driver.device.ResponseFile;
import io.fatbin.cuda.engine.Command;
import io.fatbin.cuda.engine.Job;
import io.fatbin.cuda.engine.Label;
import io.fatbin.cuda.engine.Step;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Generates and compiles the code that hands a device-linked fatbin to the CUDA runtime. */
final class Registration {
  private static final String NVCC_HOOK = "__cudaRegisterLinkedBinary";
  private static final Pattern LINKED_MODULE = Pattern.compile("DEFINE_REGISTER_FUNC\\((\\w+)\\)");

  private Registration() {}

  /**
   * The jobs that make the object.
   *
   * @param moduleLists what nvlink wrote of the modules that it took
   */
  static List<Job> jobs(
      LinkPlan plan, Path fatbin, List<Path> moduleLists, List<Path> fromNvcc, Path object) {
    Path source = plan.folder().resolve("registration.c");
    List<Path> inputs = new ArrayList<>(moduleLists);
    inputs.addAll(fromNvcc);
    Step generate =
        new Step(
            new Label("generate", plan.subject(), "registration"),
            "",
            inputs,
            List.of(source),
            outputs -> {
              Files.writeString(
                  outputs.get(0),
                  source(fatbin, nvccModules(plan.directory(), moduleLists, fromNvcc)));
              return "";
            });
    List<String> arguments = new ArrayList<>(plan.toolchain().host().flags());
    arguments.addAll(
        List.of(
            "-x",
            "c",
            "-std=gnu11",
            "-O2",
            "-fPIC",
            "-c",
            source.toString(),
            "-o",
            object.toString()));
    return List.of(
        generate,
        new Command(
            new Label("compile", plan.subject(), "registration"),
            plan.toolchain().clang().tool(),
            arguments,
            List.of(source, fatbin),
            List.of(object)));
  }

  /** Nvlink lists bare cubins as modules too; those have no constructor that calls in. */
  private static Set<String> nvccModules(
      Path directory, List<Path> moduleLists, List<Path> fromNvcc) throws IOException {
    Set<String> linked = new HashSet<>();
    for (Path list : moduleLists) {
      LINKED_MODULE
          .matcher(Files.readString(directory.resolve(list), ISO_8859_1))
          .results()
          .forEach(module -> linked.add(NVCC_HOOK + module.group(1)));
    }
    Set<String> modules = new TreeSet<>();
    for (Path file : fromNvcc) {
      for (Elf object : DeviceCode.objects(directory.resolve(file))) {
        object.symbols().stream()
            .map(Elf.Symbol::name)
            .filter(linked::contains)
            .forEach(hook -> modules.add(hook.substring(NVCC_HOOK.length())));
      }
    }
    return modules;
  }

  private static String source(Path fatbin, Set<String> modules) throws IOException {
    try (InputStream template =
        requireNonNull(Registration.class.getResourceAsStream("registration.c"))) {
      // Escaped once for the assembler and once for C.
      return "#define FATBIN \""
          + ResponseFile.escape(ResponseFile.escape(fatbin.toString()))
          + "\"\n#define NVCC_MODULES(X)"
          + modules.stream().map(id -> " X(" + id + ")").collect(Collectors.joining())
          + "\n\n"
          + new String(template.readAllBytes(), UTF_8);
    }
  }
}
