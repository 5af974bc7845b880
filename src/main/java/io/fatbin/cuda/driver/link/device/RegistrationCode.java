package io.fatbin.cuda.driver.link.device;

import io.fatbin.cuda.driver.link.inputs.LinkPlan;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.engine.graph.JavaTask;
import io.fatbin.cuda.engine.graph.Label;
import io.fatbin.cuda.process.ResponseFiles;
import io.fatbin.cuda.process.Tool;
import io.fatbin.cuda.support.ClasspathText;
import io.fatbin.cuda.support.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** Generates and compiles the C code that hands linked device code to its runtime. */
final class RegistrationCode {
  /** Gives the macros that complete a template. */
  @FunctionalInterface
  interface Macros {
    String get() throws IOException;
  }

  private RegistrationCode() {}

  /**
   * Adds the jobs that make a device link's object.
   *
   * @param read the files from which the macros follow
   * @param included the files that the object holds
   */
  static void add(
      DeviceLink link, String template, List<Path> read, List<Path> included, Macros macros) {
    LinkPlan plan = link.plan;
    Path source = link.file("registration.c");
    link.jobs.add(
        new JavaTask(
            plan.label("generate", "registration"),
            included + Lists.join(link.code.units()),
            read,
            List.of(source),
            outputs -> {
              String text = ClasspathText.text(RegistrationCode.class, template);
              Files.writeString(outputs.getFirst(), macros.get() + "\n" + text);
              return "";
            }));
    List<String> arguments = new ArrayList<>(plan.toolchain().host().flags());
    Collections.addAll(arguments, "-x", "c", "-std=gnu11", "-O2", "-fPIC", "-w");
    Collections.addAll(arguments, "-c", source.toString(), "-o", link.object().toString());
    List<Path> inputs = Lists.concat(List.of(source), included);
    Label label = plan.label("compile", "registration");
    Tool compiler = plan.toolchain().host().driver();
    link.jobs.add(new Command(label, compiler, arguments, inputs, List.of(link.object())));
  }

  static String path(String macro, Path file) {
    return "#define " + macro + " " + ResponseFiles.forAssembler(file) + "\n";
  }

  /** A macro that applies its argument to each item. */
  static String list(String macro, Collection<String> items) {
    String calls = items.stream().map(item -> " X(" + item + ")").collect(Collectors.joining());
    return "#define " + macro + "(X)" + calls + "\n";
  }
}
