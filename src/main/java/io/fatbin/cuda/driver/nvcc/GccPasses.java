package io.fatbin.cuda.driver.nvcc;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.compile.CompilerPass;
import io.fatbin.cuda.driver.includes.HeaderSearchPath;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.options.DebugInfo;
import io.fatbin.cuda.support.Lists;
import io.fatbin.cuda.toolchain.Toolchain;
import io.fatbin.cuda.toolchain.compiler.Gcc;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the plugin's parameters into the flags of GCC, as nvcc's host compiler. */
final class GccPasses {
  private GccPasses() {}

  /** The flags that decide the machine code. */
  static List<String> codeFlags(CompilePlan plan) {
    List<String> flags = new ArrayList<>(plan.toolchain().host().flags());
    flags.addAll(List.of("-fPIC", "-O" + plan.options().optimization().replace('z', 's')));
    flags.addAll(List.of("-fdiagnostics-color=never", "-fno-canonical-system-headers"));
    if (plan.options().debug() != DebugInfo.NONE) {
      flags.add(plan.options().debug() == DebugInfo.LINES ? "-g1" : "-g");
      flags.addAll(List.of("-fno-working-directory", "-fdebug-prefix-map=" + Gcc.HERE + "=."));
    }
    return flags;
  }

  /**
   * A pass that reads a source: for the host, or with an arch for that device.
   *
   * @param own what nvcc adds
   */
  static CompilerPass pass(
      CompilePlan plan, Language language, @Nullable GpuArch arch, List<String> own) {
    List<String> user = plan.userFlags(arch);
    List<String> flags =
        Lists.concat(own, codeFlags(plan), plan.standardFlags(language), plan.includeFlags());
    flags.addAll(plan.prefixMap(user));
    flags.addAll(arch == null ? List.of() : plan.hostTextFlags());
    flags.addAll(language == Language.C ? withoutCxxFlags(plan.toolchain(), user) : user);
    flags.addAll(List.of("-x", language == Language.C ? "c" : "c++"));

    Toolchain toolchain = plan.toolchain();
    List<String> probe = Lists.concat(flags, List.of("-S", "/dev/null", "-o", "-"));
    List<String> frontEnd = toolchain.dryRun(probe, CompilerPass.PARAMETERS).command();
    List<String> search = new ArrayList<>(frontEnd);
    for (String folder :
        toolchain.host().driver().environment().getOrDefault("CPATH", "").split(":")) {
      search.addAll(folder.isEmpty() ? List.of() : List.of("-I", folder));
    }
    for (String folder : builtInFolders(toolchain, language)) {
      search.addAll(List.of("-internal-isystem", folder));
    }
    String variant = arch == null ? CompilerPass.HOST : arch.toString();
    HeaderSearchPath headers = HeaderSearchPath.of(search, toolchain.toolkit().includeFolders());
    List<Path> parts =
        List.of(
            Path.of(frontEnd.getFirst()), toolchain.assembler(), toolchain.toolkit().libdevice());
    return plan.context()
        .pass(variant, toolchain.host().driver(), flags, frontEnd, headers, user, parts, false);
  }

  /** GCC warns of a flag for C++ in a compile of C, and -Werror makes that an error. */
  private static List<String> withoutCxxFlags(Toolchain toolchain, List<String> user) {
    List<String> suspects =
        user.stream().filter(flag -> flag.matches("-(f|W(?!error$|.,)).*")).toList();
    if (suspects.isEmpty()) {
      return user;
    }
    List<String> probe =
        Lists.concat(suspects, List.of("-Wno-error", "-E", "-x", "c", "/dev/null"));
    String warnings = toolchain.ask(toolchain.host().driver(), probe).err();
    return user.stream()
        .filter(flag ->
            !warnings.contains("'" + flag + "' is valid for C++")
                && !warnings.contains("'" + flag + "' is not valid for C"))
        .toList();
  }

  private static List<String> builtInFolders(Toolchain toolchain, Language language) {
    List<String> flags = new ArrayList<>(toolchain.host().flags());
    flags.addAll(List.of("-fno-canonical-system-headers", "-v", "-E"));
    flags.addAll(List.of("-x", language == Language.C ? "c" : "c++", "/dev/null"));
    String log = toolchain.ask(toolchain.host().driver().with(Map.of("CPATH", "")), flags).err();
    return log.lines()
        .dropWhile(line -> !line.startsWith("#include <...>"))
        .skip(1)
        .takeWhile(line -> line.startsWith(" "))
        .map(String::strip)
        .toList();
  }
}
