package io.fatbin.cuda.toolchain;

import io.fatbin.cuda.engine.Cache;
import io.fatbin.cuda.engine.Digest;
import io.fatbin.cuda.engine.WholeFile;
import io.fatbin.cuda.model.Offload;
import io.fatbin.cuda.model.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A small generated folder that presents any toolkit in the one layout that clang accepts, and
 * fills the gaps between the two. The toolkit itself is never written to.
 *
 * @param folder what clang gets as {@code --cuda-path}
 */
public record ClangBridge(Path folder, Toolkit toolkit) {
  /** Clang includes these whether or not the toolkit has them. */
  private static final List<String> FORCED_HEADERS =
      List.of("curand_mtgp32_kernel.h", "texture_fetch_functions.h");

  private static final String PRELUDE_NAME = "__cuda_maven_prelude.h";

  static ClangBridge create(Toolkit toolkit, Cache cache) throws IOException {
    String prelude = Resource.text(ClangBridge.class, "prelude.h");
    List<String> missing = new ArrayList<>();
    for (String header : FORCED_HEADERS) {
      if (Folders.find(toolkit.includeFolders(), header).isEmpty()) {
        missing.add(header);
      }
    }
    String name =
        new Digest()
            .add(prelude)
            .add(cache.portable(toolkit.header() + "\n" + toolkit.libdevice()))
            .addAll(missing)
            .finish();
    ClangBridge bridge = new ClangBridge(cache.supportFolder(name.substring(0, 16)), toolkit);
    if (!Files.isDirectory(bridge.folder.resolve("bin"))) {
      Files.createDirectories(bridge.folder.resolve("bin"));
    }
    link(bridge.folder.resolve("include/cuda.h"), toolkit.header());
    link(bridge.folder.resolve("nvvm/libdevice/libdevice.10.bc"), toolkit.libdevice());
    WholeFile.update(bridge.prelude(), prelude);
    for (String header : missing) {
      WholeFile.update(bridge.prelude().resolveSibling(header), "");
    }
    return bridge;
  }

  /** The header that every pass of a CUDA source includes after clang's own. */
  public Path prelude() {
    return folder.resolve("headers").resolve(PRELUDE_NAME);
  }

  /** The flags that tell clang where the toolkit is. */
  public List<String> locationFlags() {
    return toolkit.offload() == Offload.HIP
        ? List.of(
            "--rocm-path=" + toolkit.home(),
            "--rocm-device-lib-path=" + toolkit.libdevice().resolveSibling(""),
            "--hip-version=" + toolkit.version())
        : List.of("--cuda-path=" + folder, "-Wno-unknown-cuda-version");
  }

  /** Those, and the stand-ins for headers. */
  public List<String> flags() {
    List<String> flags = new ArrayList<>(locationFlags());
    flags.addAll(List.of("-isystem", folder.resolve("headers").toString()));
    return flags;
  }

  /** The flags that give a {@code .cu} source what nvcc gives it unasked. */
  public List<String> forcedHeader() {
    return List.of(
        "-include", toolkit.offload() == Offload.HIP ? "hip/hip_runtime.h" : PRELUDE_NAME);
  }

  private static void link(Path link, Path target) throws IOException {
    if (!Files.isSymbolicLink(link) || !Files.readSymbolicLink(link).equals(target)) {
      WholeFile.create(link, temporary -> Files.createSymbolicLink(temporary, target));
    }
  }
}
