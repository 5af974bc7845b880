package io.fatbin.cuda.toolchain.toolkit;

import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.model.Language;
import io.fatbin.cuda.model.gpu.ArchList;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.gpu.Offload;
import io.fatbin.cuda.model.options.CudaRuntime;
import io.fatbin.cuda.support.BuildException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A GPU vendor, with all that differs between NVIDIA's CUDA toolkit and AMD's ROCm. */
public enum Vendor {
  NVIDIA(Offload.CUDA, "CUDA", "cudaPath", "cudart"),
  AMD(Offload.HIP, "ROCm", "rocmPath", "amdhip64") {
    @Override
    public boolean compiles(Language language) {
      return true;
    }

    @Override
    public boolean linksRuntimeShared(CudaRuntime asked) {
      return true;
    }

    @Override
    public String recordedVersion(Toolkit toolkit) {
      return product() + " " + toolkit.version();
    }

    @Override
    void check(ArchList asked, String text) {
      if (!asked.keywords().isEmpty()
          || !asked.targets().stream().allMatch(each -> each.arch().amd())) {
        throw BuildException.badValue(
            "gpuArchs",
            text,
            "either AMD's archs, each by name, or NVIDIA's; give the others an execution of their"
                + " own");
      }
    }

    @Override
    List<GpuArch> archs(ToolkitPrograms programs) {
      return RocmFinder.archs(programs.toolkit());
    }

    @Override
    public Optional<Path> ownClang(Toolkit toolkit) {
      return Folders.find(toolkit.binFolders(), "clang++");
    }

    @Override
    public List<String> clangFlags(Toolkit toolkit, Path shim) {
      return List.of(
          "--rocm-path=" + toolkit.home(),
          "--rocm-device-lib-path=" + toolkit.libdevice().resolveSibling(""),
          "--hip-version=" + toolkit.version());
    }

    @Override
    public String forcedHeader() {
      return "hip/hip_runtime.h";
    }
  };

  private final Offload offload;
  private final String product;
  private final String pathParameter;
  private final String runtimeLibrary;

  Vendor(Offload offload, String product, String pathParameter, String runtimeLibrary) {
    this.offload = offload;
    this.product = product;
    this.pathParameter = pathParameter;
    this.runtimeLibrary = runtimeLibrary;
  }

  public Offload offload() {
    return offload;
  }

  public String product() {
    return product;
  }

  public String pathParameter() {
    return pathParameter;
  }

  public String runtimeLibrary() {
    return runtimeLibrary;
  }

  /** A project may keep its port to HIP beside its CUDA sources. */
  public boolean compiles(Language language) {
    return language != Language.HIP;
  }

  public boolean linksRuntimeShared(CudaRuntime asked) {
    return asked == CudaRuntime.SHARED;
  }

  /** The toolkit as a build record names it. */
  public String recordedVersion(Toolkit toolkit) {
    return toolkit.version();
  }

  /** Fails for a kind of list that the toolkit cannot take. */
  void check(ArchList asked, String text) {}

  List<GpuArch> archs(ToolkitPrograms programs) {
    return programs.archs();
  }

  public Optional<Path> ownClang(Toolkit toolkit) {
    return Optional.empty();
  }

  /** The flags that tell clang where the toolkit is. */
  public List<String> clangFlags(Toolkit toolkit, Path shim) {
    return List.of("--cuda-path=" + shim, "-Wno-unknown-cuda-version");
  }

  /** The header that gives a {@code .cu} source what nvcc gives it unasked. */
  public String forcedHeader() {
    return "__cuda_maven_prelude.h";
  }
}
