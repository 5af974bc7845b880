package io.fatbin.cuda.mojo.parameters;

import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.support.BuildException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluator;
import org.codehaus.plexus.configuration.PlexusConfiguration;
import org.codehaus.plexus.util.cli.CommandLineUtils;
import org.jspecify.annotations.Nullable;

/** Reads the parameters that are never split at commas: {@code defines} and the {@code …Args}. */
public record ArgumentLists(ExpressionEvaluator evaluator) {

  /** Each nested element is one argument, whatever its name; a string is split as a shell would. */
  public List<String> read(String parameter, @Nullable PlexusConfiguration element) {
    if (element == null) {
      return List.of();
    }
    if (element.getChildCount() == 0) {
      return split(parameter, text(parameter, element));
    }
    List<String> arguments = new ArrayList<>();
    for (PlexusConfiguration child : element.getChildren()) {
      ParameterValues.optional(parameter, text(parameter, child)).ifPresent(arguments::add);
    }
    return List.copyOf(arguments);
  }

  /** A list of the kind that Maven would bind: nested elements, or a string with commas. */
  List<String> items(String parameter, PlexusConfiguration element) {
    return element.getChildCount() > 0
        ? read(parameter, element)
        : ParameterValues.list(parameter, List.of(text(parameter, element).split(",")));
  }

  List<String> defines(@Nullable PlexusConfiguration element) {
    for (PlexusConfiguration child :
        element == null ? new PlexusConfiguration[0] : element.getChildren()) {
      // As a map, <SIZE>4</SIZE> would lose its name.
      String name = child.getName();
      if (!name.matches("[a-z][a-zA-Z]*")) {
        throw BuildException.badValue(
            "defines", "<" + name + ">", "<define>" + name + "=VALUE</define>");
      }
    }
    List<String> defines = new ArrayList<>();
    for (String text : read("defines", element)) {
      String define = text.replaceFirst("^-D\\s*", "");
      if (!define.matches("[A-Za-z_$][\\w$]*(\\([^)]*\\))?(=.*)?")) {
        String expected = "NAME or NAME=VALUE on one line, with spaces between defines, not commas";
        throw BuildException.badValue("defines", text, expected);
      }
      defines.add(define);
    }
    return defines;
  }

  SortedMap<GpuArch, List<String>> byArch(@Nullable PlexusConfiguration element) {
    SortedMap<GpuArch, List<String>> flags = new TreeMap<>();
    if (element != null && element.getChildCount() > 0) {
      for (PlexusConfiguration child : element.getChildren()) {
        GpuArch arch = arch(child.getName());
        flags.computeIfAbsent(arch, key -> new ArrayList<>()).addAll(read("archArgs", child));
      }
    } else {
      for (String word : read("archArgs", element)) {
        String[] parts = word.split("=", 2);
        GpuArch arch = arch(parts.length == 2 ? parts[0] : word + "=");
        flags.computeIfAbsent(arch, key -> new ArrayList<>()).add(parts[1]);
      }
    }
    return flags;
  }

  private static GpuArch arch(String name) {
    String expected =
        "an element for each arch, such as <sm_90>-DHOPPER</sm_90>, or words such as"
            + " sm_90=-DHOPPER";
    return GpuArch.parse(name)
        .orElseThrow(
            () -> BuildException.badValue("archArgs", name.replaceFirst("=$", ""), expected));
  }

  String text(String parameter, PlexusConfiguration element) {
    String raw = element.getValue("");
    try {
      Object value = raw.contains("${") ? evaluator.evaluate(raw) : raw;
      // Maven leaves a parameter's own property in its place when nobody sets it.
      String unresolved = raw.equals("${cuda." + parameter + "}") ? "" : raw;
      return ParameterValues.text(parameter, value != null ? value.toString() : unresolved, "");
    } catch (ExpressionEvaluationException e) {
      throw new BuildException(
          e, "%s is '%s', which Maven cannot evaluate: %s", parameter, raw, e.getMessage());
    }
  }

  private static List<String> split(String parameter, String text) {
    try {
      return List.of(CommandLineUtils.translateCommandline(text.replaceAll("[\\t\\r\\n]", " ")));
    } catch (Exception e) {
      String advice = "Close it, or give each argument its own element.";
      throw new BuildException(
          e, "%s has a quote that is not closed: %s\n%s", parameter, text, advice);
    }
  }
}
