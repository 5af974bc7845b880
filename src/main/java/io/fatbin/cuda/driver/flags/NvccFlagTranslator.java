package io.fatbin.cuda.driver.flags;

import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.options.DebugInfo;
import io.fatbin.cuda.support.BuildException;
import io.fatbin.cuda.toolchain.clang.NvccDifference;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Translates nvcc-style flags in the user's settings for the tools that will really run. */
public final class NvccFlagTranslator {
  /** What GCC understands. Under nvcc, any other flag is taken to be nvcc's. */
  private static final Pattern OF_GCC =
      Pattern.compile(
          "(?s)[^-].*|-[BDUIWOfmgi].*|-(pthread|pipe|ansi|pedantic.*|p|pg|w|v|nostd.*|std=.*|Xassembler|Xpreprocessor)|--(sysroot|param|coverage).*");

  private static final Pattern NVCC_ALONE =
      Pattern.compile("-X(?!clang|assembler|preprocessor|linker).*|-[xL]");

  final List<String> cuda = new ArrayList<>();
  final List<String> device = new ArrayList<>();
  final List<String> ptxas = new ArrayList<>();
  final List<String> fatbinary = new ArrayList<>();
  List<String> own = new ArrayList<>();
  String standard;
  boolean fastMath;

  private final boolean nvcc;
  private final List<String> compiler = new ArrayList<>();
  private final List<String> host = new ArrayList<>();
  private DebugInfo debug;

  private NvccFlagTranslator(Request.Compilation options, boolean nvcc) {
    this.nvcc = nvcc;
    standard = options.standard();
    fastMath = options.fastMath();
    debug = options.debug();
  }

  /** Translates, and refuses the flags that would change the pipeline. */
  public static Request of(Request request, boolean nvcc) {
    Request.Compilation options = request.compilation();
    Request.Flags flags = options.flags();
    NvccFlagTranslator to = new NvccFlagTranslator(options, nvcc);
    to.fatbinary.addAll(flags.fatbinary());
    to.read("compilerArgs", flags.compiler(), to.compiler);
    to.read("hostArgs", flags.host(), to.host);
    to.read("deviceArgs", flags.device(), to.device);
    to.ptxas.addAll(flags.ptxas());
    Request.Flags translatedFlags =
        new Request.Flags(
            to.compiler, to.cuda, to.host, to.device, flags.arch(), to.ptxas, to.fatbinary);
    Request translated =
        request.with(
            new Request.Compilation(
                options.includeDirectories(),
                options.defines(),
                to.standard,
                options.cStandard(),
                options.optimization(),
                to.debug,
                to.fastMath,
                translatedFlags));
    ForbiddenFlags.check(translated);
    return translated;
  }

  void raiseDebug(DebugInfo level) {
    debug = level.compareTo(debug) > 0 ? level : debug;
  }

  /** Nvcc's host compiler also preprocesses device code. */
  void addForHost(List<String> flags) {
    for (Flag flag : Flag.parse(flags)) {
      (flag.isForPreprocessor() ? compiler : host).addAll(flag.joined());
    }
  }

  /** A flag of nvcc replaces {@code compress}. */
  void compress(String mode) {
    fatbinary.removeIf(flag -> flag.startsWith("--compress-mode="));
    fatbinary.add("--compress-mode=" + mode);
  }

  void limitRegisters(String count) {
    ptxas.add("-maxrregcount=" + count);
    cuda.addAll(nvcc ? List.of("-maxrregcount=" + count) : List.of());
  }

  void contract(boolean fuses) {
    ptxas.add("--fmad=" + fuses);
    (nvcc ? cuda : device)
        .add(nvcc ? "--fmad=" + fuses : fuses ? "-ffp-contract=fast" : "-ffp-contract=off");
  }

  void silence() {
    own.add("-w");
    cuda.addAll(nvcc ? List.of("-w") : List.of());
  }

  private void read(String parameter, List<String> flags, List<String> into) {
    own = into;
    for (int i = 0; i < flags.size(); i++) {
      String flag = flags.get(i);
      String next = i + 1 < flags.size() ? flags.get(i + 1) : "";
      Flag parsed = Flag.at(flags, i);
      int taken = translate(parameter, flag, next);
      if (taken > 0) {
        i += taken - 1;
      } else if (!nvcc && NvccDifference.ofFlag(flag, NvccDifference.Handling.NVCC).isPresent()) {
        throw new BuildException(
            "%s.\nTake it out of %s, or set compiler=nvcc.",
            NvccDifference.ofFlag(flag, NvccDifference.Handling.NVCC).get(), parameter);
      } else if (parsed.words().size() > 1 && !NVCC_ALONE.matcher(flag).matches()) {
        i++;
        into.addAll(parsed.joined());
      } else if (nvcc && !parameter.equals("hostArgs") && !OF_GCC.matcher(flag).matches()) {
        boolean withValue = !next.isEmpty() && (flag.matches("-X\\w+") || !next.startsWith("-"));
        toNvcc(parameter, withValue ? List.of(flag, flags.get(++i)) : List.of(flag));
      } else {
        into.add(flag);
      }
    }
  }

  /** Returns how many words the table took. */
  private int translate(String parameter, String flag, String next) {
    String[] parts = flag.split("=", 2);
    for (NvccFlags.Row row : NvccFlags.TABLE) {
      boolean apart = parts.length == 1 && !row.values().isEmpty();
      String value = apart ? next : parts.length == 2 ? parts[1] : "";
      if (parts[0].matches(row.names()) && value.matches(row.values())) {
        if (nvcc && row.forNvcc()) {
          toNvcc(parameter, apart ? List.of(flag, next) : List.of(flag));
        } else {
          row.meaning().accept(this, value);
        }
        return apart ? 2 : 1;
      }
    }
    return 0;
  }

  /** Nvcc hands its flags on through a shell. */
  private void toNvcc(String parameter, List<String> words) {
    ForbiddenFlags.checkCompilerFlags(parameter, words.subList(0, 1));
    for (String word : words) {
      if (!word.matches("[\\w=,.+:/ -]+")) {
        throw BuildException.badValue(
            parameter, word, "only letters, digits and = , . + : / - _ in a flag for nvcc");
      }
    }
    cuda.addAll(words);
  }
}
