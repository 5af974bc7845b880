package io.fatbin.cuda.driver.flags;

import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.Request;
import java.util.List;

/**
 * Link-time optimization of host code, which {@code -flto} asks for. Only C and C++ sources take
 * part: the host's side of a CUDA source holds tables that the plugin must read and the linker must
 * keep.
 */
public final class HostLto {
  private HostLto() {}

  /** A request as it holds for the sources of one language. */
  public static Request forLanguage(Request request, Language language) {
    if (flags(request).isEmpty()) {
      return request;
    }
    Request.Compilation options = request.compilation();
    // Fat objects also hold machine code and its symbols, so any linker can take them.
    return request.with(
        language.isForGpus() || request.toolchain().openmp()
            ? options.without(flags(request))
            : options.plus(List.of(), List.of("-ffat-lto-objects")));
  }

  /** The flags of the link. */
  public static List<String> linkerFlags(Request request) {
    List<String> flags = flags(request);
    request
        .sources()
        .sets()
        .forEach(set -> flags.addAll(set.compilerArgs().stream().filter(HostLto::asks).toList()));
    return flags.isEmpty()
        ? flags
        : List.of(
            flags.getLast(),
            "-ffat-lto-objects",
            "-O" + request.compilation().optimization().replaceFirst("[sz]", "2"));
  }

  private static List<String> flags(Request request) {
    List<String> flags = request.compilation().flags().forHost();
    flags.removeIf(flag -> !asks(flag));
    return flags;
  }

  private static boolean asks(String flag) {
    return flag.equals("-flto") || flag.startsWith("-flto=");
  }
}
