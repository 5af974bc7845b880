package io.fatbin.cuda.model;

import io.fatbin.cuda.model.options.CompilerChoice;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The tools and GPUs that the pom asks for. Null means discover; an empty text means not set. */
public record ToolchainRequest(
    CompilerChoice compiler,
    Kit kit,
    @Nullable String clangPath,
    String clangVersion,
    Host host,
    String gpuArchs,
    boolean openmp) {
  /** The choice of a pom that says nothing. */
  public static final ToolchainRequest ANY =
      new ToolchainRequest(CompilerChoice.AUTO, Kit.ANY, null, "", Host.ANY, "", false);

  /**
   * The GPU vendor's toolkit.
   *
   * @param registered the toolkits in Maven's {@code toolchains.xml}
   * @param libraries what the output links; a toolkit that is provisioned brings those that it can
   * @param headers false if it is known that no source needs the toolkit's headers to fit the
   *     compiler
   */
  public record Kit(
      @Nullable Path cudaPath,
      String cudaVersion,
      List<Path> registered,
      List<String> libraries,
      boolean headers,
      @Nullable Path rocmPath) {
    public static final Kit ANY = at(null);

    public static Kit at(@Nullable Path cudaPath) {
      return new Kit(cudaPath, "", List.of(), List.of(), true, null);
    }
  }

  /** The system that the binaries are for. */
  public record Host(
      @Nullable String compiler, String triple, @Nullable Path sysroot, String glibcVersion) {
    public static final Host ANY = new Host(null, "", null, "");
  }

  /** This choice, with archs if the pom names none. */
  public ToolchainRequest withDefaultArchs(String archs) {
    return gpuArchs.isEmpty()
        ? new ToolchainRequest(compiler, kit, clangPath, clangVersion, host, archs, openmp)
        : this;
  }

  public ToolchainRequest withNeeds(List<String> libraries, boolean headers) {
    Kit needed =
        new Kit(kit.cudaPath, kit.cudaVersion, kit.registered, libraries, headers, kit.rocmPath);
    return new ToolchainRequest(compiler, needed, clangPath, clangVersion, host, gpuArchs, openmp);
  }

  public ToolchainRequest with(CompilerChoice other) {
    return new ToolchainRequest(other, kit, clangPath, clangVersion, host, gpuArchs, openmp);
  }

  /** Whether the archs are AMD's. */
  public boolean hip() {
    return gpuArchs.toLowerCase(Locale.ROOT).contains("gfx");
  }

  /** Whether nvcc may be used where clang will not do. A named clang is meant to be used. */
  public boolean allowsNvcc() {
    boolean needsClang = clangPath != null || !clangVersion.isEmpty() || openmp || hip();
    return compiler == CompilerChoice.NVCC || (compiler == CompilerChoice.AUTO && !needsClang);
  }
}
