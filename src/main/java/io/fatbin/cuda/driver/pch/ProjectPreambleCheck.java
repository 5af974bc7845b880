package io.fatbin.cuda.driver.pch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fatbin.cuda.binary.Bytes;
import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.driver.includes.DirectiveLexer;
import io.fatbin.cuda.driver.includes.ScannedFiles;
import io.fatbin.cuda.driver.pch.prefix.IncludePrefix;
import io.fatbin.cuda.engine.graph.HelperOutput;
import io.fatbin.cuda.fs.FileMemo;
import io.fatbin.cuda.fs.FileText;
import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.support.BuildException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Looks for the ways in which precompiling a project's headers changes a program. Clang does not
 * store which device variables a header's host code uses, nor the errors that a {@code __host__
 * __device__} function has on one side only; it emits a header's definitions in another order; and
 * it knows the headers by their absolute paths.
 */
final class ProjectPreambleCheck {
  /** Follows the headers in the IR that is compared, to show any pragma that is still in force. */
  static final String PROBE =
      """
      struct __preamble_probe { char a; double b; } __preamble_variable = {1, 2};
      double __preamble_function(double x) { return x * x + __preamble_variable.b; }
      """;

  /** They would mean something else in a preamble, or where the source includes assert.h again. */
  private static final Pattern PLACE_BOUND =
      Pattern.compile(
          "__INCLUDE_LEVEL__|__BASE_FILE__|redefine_extname|#pragma weak|#(define|undef)"
              + " (NDEBUG|assert)\\b");

  private static final Pattern UNDEFINED_ON_DEVICE =
      Pattern.compile(
          "\\ndeclare [^@\\n]*@(?!llvm\\.(?!stacksave)"
              + "|(?:vprintf|malloc|free|__assertfail|__nvvm_reflect\\w*"
              + "|__cxa_(?:pure|deleted)_virtual)\\()([^(]+)"
              + "|\\n@(\\S+) = external (?![^\\n]*addrspace\\(3\\))");
  private static final Pattern CALLED = Pattern.compile("(\\w+) ?\\(");
  private static final Pattern OF_DEVICE_HEADERS = Pattern.compile("_ZL|__nv|_Z.*__cuda_builtin");

  private final ScannedFiles texts;
  private final List<String> directories;
  private final FileMemo<String> code;
  private final Map<HelperOutput, String> doubts = new HashMap<>();
  private final Map<HelperOutput, Set<String>> deviceFunctions = new ConcurrentHashMap<>();

  ProjectPreambleCheck(ScannedFiles texts, Path directory) {
    this.texts = texts;
    directories = List.of(directory + "/", Folders.real(directory) + "/");
    code = new FileMemo<>(directory, bytes -> String.join("\n", DirectiveLexer.wholeItems(bytes)));
  }

  /** Why a pass can have no such preamble; else empty. */
  static String obstacle(CompilerPass pass) {
    List<String> flags = pass.frontEnd();
    if (flags.contains("hip") || flags.contains("-fopenmp")) {
      return "with HIP or OpenMP";
    } else if (flags.stream().anyMatch(flag -> flag.startsWith("-debug-info-kind="))) {
      return "with debug information";
    }
    // There, a lost error could not be told from a call into another source.
    return !pass.isHost() && flags.contains("-fgpu-rdc") ? "for relocatable device code" : "";
  }

  /** Why the project's files in a preamble are unfit for a source that names these; else empty. */
  String doubt(HelperOutput pch, CompilerPass pass, List<IncludePrefix.Whole> named) {
    List<Path> files = inProject(pch, pass);
    Set<Path> real = files.stream().map(texts::real).collect(Collectors.toSet());
    for (IncludePrefix.Whole header : named) {
      for (Path includer : header.includers()) {
        if (real.contains(texts.real(includer))) {
          return "would include " + includer + ", which includes it";
        }
      }
    }
    return doubts.computeIfAbsent(pch, key -> doubtAboutText(files));
  }

  private String doubtAboutText(List<Path> files) {
    for (Path file : files) {
      String text = code.get(file);
      Matcher bound = PLACE_BOUND.matcher(text);
      if (bound.find()) {
        return "would hold " + bound.group() + ", in " + file;
      } else if (text.split("push_macro", -1).length != text.split("pop_macro", -1).length) {
        return "would lose the macro that " + file + " pushes";
      }
    }
    return "";
  }

  /** Whether the headers give the same IR precompiled as they do plainly. */
  static boolean sameIr(Optional<HelperOutput> with, Optional<HelperOutput> without) {
    // The cache names a file by its content.
    return with.isPresent() && with.map(HelperOutput::file).equals(without.map(HelperOutput::file));
  }

  /** Throws if a source's unoptimized device IR shows an error that the preamble has lost. */
  static void checkDeviceIr(String ir) {
    Matcher undefined = UNDEFINED_ON_DEVICE.matcher(ir);
    if (undefined.find()) {
      throw new BuildException(
          "its device code refers to %s, and a preamble could hide an error about that",
          undefined.group(undefined.group(1) != null ? 1 : 2));
    }
  }

  /** Why an output may not be as good as a plain compile's; else empty. Called from the workers. */
  String doubtAboutOutput(Path output, HelperOutput pch, CompilerPass pass) {
    String text = FileText.bytesOf(output);
    if (directories.stream()
        .anyMatch(folder -> text.contains(new String(folder.getBytes(UTF_8), ISO_8859_1)))) {
      return "a preamble could have put a header's absolute path into it";
    }
    if (!pass.isHost() || !pass.frontEnd().contains("cuda")) {
      return "";
    }
    Set<String> names = deviceFunctions.computeIfAbsent(pch, key -> deviceFunctions(pch, pass));
    try {
      Bytes object = Bytes.of(output);
      if (!Elf.matches(object)) {
        return "only an object can be checked for errors that a preamble has hidden";
      }
      for (Elf.Symbol symbol : new Elf(object).symbols()) {
        String name = symbol.name();
        if (!symbol.defined()
            && (OF_DEVICE_HEADERS.matcher(name).lookingAt()
                || (name.startsWith("_Z") && names.stream().anyMatch(name::contains)))) {
          return "its host code refers to "
              + name
              + ", and a preamble could hide an error about that";
        }
      }
      return "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Messages with the headers' paths as the source would have found them. */
  String withRelativePaths(String log) {
    return log.replace(directories.getFirst(), "").replace(directories.get(1), "");
  }

  /**
   * The names, as they are mangled, of the functions that the headers declare for the device alone.
   */
  private Set<String> deviceFunctions(HelperOutput pch, CompilerPass pass) {
    Set<String> names = new HashSet<>();
    for (Path file : inProject(pch, pass)) {
      for (String head : code.get(file).split("[;{}\n]")) {
        Matcher called = CALLED.matcher(head);
        int start = head.indexOf("__device__");
        if (start >= 0 && !head.contains("__host__") && called.find(start)) {
          names.add(called.group(1).length() + called.group(1));
        }
      }
    }
    return names;
  }

  private static List<Path> inProject(HelperOutput pch, CompilerPass pass) {
    return pch.read().stream().filter(file -> !pass.search().inToolchain(file)).sorted().toList();
  }
}
