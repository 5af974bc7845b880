package io.fatbin.cuda.testkit;

import io.fatbin.cuda.model.Request;
import io.fatbin.cuda.model.ToolchainRequest;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.options.CudaRuntime;
import io.fatbin.cuda.model.options.CuidPolicy;
import io.fatbin.cuda.model.options.DebugInfo;
import io.fatbin.cuda.model.options.Emit;
import io.fatbin.cuda.model.options.Mode;
import io.fatbin.cuda.model.options.OutputType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Requests with the default settings, for tests that read no pom. */
public final class Requests {
  private Requests() {}

  public static Request of(String name, OutputType type) {
    return of(name, type, Map.of());
  }

  /** One with flags, by the name of their parameter and with blanks between them. */
  public static Request of(String name, OutputType type, Map<String, String> args) {
    Request.Flags flags =
        new Request.Flags(
            words(args.get("compilerArgs")),
            List.of(),
            words(args.get("hostArgs")),
            words(args.get("deviceArgs")),
            new TreeMap<>(Map.of(new GpuArch(false, 80, ""), words(args.get("archArgs")))),
            words(args.get("ptxasArgs")),
            List.of());
    return new Request(
        name,
        new Request.Sources(Path.of("src/main/cuda"), List.of(), List.of()),
        ToolchainRequest.ANY,
        new Request.Pipeline(Mode.FULL, Emit.BINARY, false, false, CuidPolicy.parse("hash"), true),
        new Request.Compilation(
            List.of(), List.of(), "c++17", null, "3", DebugInfo.NONE, false, flags),
        new Request.Linking(
            type, List.of(), List.of(), CudaRuntime.STATIC, false, words(args.get("linkerArgs"))),
        Request.Publishing.NONE);
  }

  /** The words between blanks; none for null. */
  public static List<String> words(String line) {
    return line == null ? List.of() : List.of(line.split(" "));
  }
}
