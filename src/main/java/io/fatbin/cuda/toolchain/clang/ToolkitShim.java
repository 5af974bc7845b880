package io.fatbin.cuda.toolchain.clang;

import io.fatbin.cuda.engine.cache.LocalCache;
import io.fatbin.cuda.engine.cache.ToolProbes;
import io.fatbin.cuda.fs.AtomicFiles;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.fs.Folders;
import io.fatbin.cuda.support.ClasspathText;
import io.fatbin.cuda.toolchain.toolkit.Toolkit;
import io.fatbin.cuda.toolchain.toolkit.Vendor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A small generated folder that presents any toolkit in the one layout that clang accepts, and
 * fills the gaps between the two. The toolkit itself is never written to.
 *
 * @param folder what clang gets as {@code --cuda-path}
 */
public record ToolkitShim(Path folder, Toolkit toolkit) {
  /** Clang includes these whether or not the toolkit has them. */
  private static final List<String> FORCED_HEADERS =
      List.of("curand_mtgp32_kernel.h", "texture_fetch_functions.h");

  /** These are found before clang's own headers of the same name, and mend them. */
  private static final List<String> WRAPPED_HEADERS =
      List.of("math_forward_declares.h", "device_functions.h", "math.h", "cmath.h", "intrinsics.h");

  private static final String PRELUDE_NAME = Vendor.NVIDIA.forcedHeader();

  private static final String RUNTIME_WRAPPER = "__clang_cuda_runtime_wrapper.h";

  /**
   * Clang's wrapper includes "cuda.h", and would find a project's header of that name. So it is
   * read through a link in this folder, where it finds the toolkit's beside it.
   */
  private static final String BESIDE_WRAPPER = "__cuda_maven/";

  public static ToolkitShim create(
      Toolkit toolkit, Clang clang, ToolProbes probes, LocalCache cache) throws IOException {
    Path wrapper = clang.headers(probes).resolve(RUNTIME_WRAPPER);
    Map<String, String> headers = new TreeMap<>();
    for (String header : FORCED_HEADERS) {
      if (Folders.find(toolkit.includeFolders(), header).isEmpty()) {
        headers.put(header, "");
      }
    }
    for (String header : WRAPPED_HEADERS) {
      headers.put("__clang_cuda_" + header, ClasspathText.text(ToolkitShim.class, header));
    }
    headers.put(RUNTIME_WRAPPER, "#include <" + BESIDE_WRAPPER + RUNTIME_WRAPPER + ">\n");
    headers.put("__cuda_maven_simd.h", ClasspathText.text(ToolkitShim.class, "simd.h"));
    headers.put(
        PRELUDE_NAME, ClasspathText.text(ToolkitShim.class, "prelude.h") + refusedAttributes());
    String name =
        new Digest()
            .addAll(headers.entrySet())
            .add(cache.portable(toolkit.header() + "\n" + toolkit.libdevice()))
            .add(cache.portable(wrapper.toString()))
            .finish();
    ToolkitShim shim = new ToolkitShim(cache.supportFolder(name.substring(0, 16)), toolkit);
    if (!Files.isDirectory(shim.folder.resolve("bin"))) {
      Files.createDirectories(shim.folder.resolve("bin"));
    }
    link(shim.folder.resolve("include/cuda.h"), toolkit.header());
    link(shim.folder.resolve("nvvm/libdevice/libdevice.10.bc"), toolkit.libdevice());
    link(shim.prelude().resolveSibling(BESIDE_WRAPPER + RUNTIME_WRAPPER), wrapper);
    link(shim.prelude().resolveSibling(BESIDE_WRAPPER + "cuda.h"), toolkit.header());
    for (Map.Entry<String, String> header : headers.entrySet()) {
      AtomicFiles.update(shim.prelude().resolveSibling(header.getKey()), header.getValue());
    }
    return shim;
  }

  /** Makes each attribute that clang would ignore an error where it is used. */
  private static String refusedAttributes() {
    StringBuilder text = new StringBuilder();
    for (NvccDifference row :
        NvccDifference.rows(NvccDifference.Kind.ATTRIBUTE, NvccDifference.Handling.NVCC)) {
      text.append("#if __clang_major__ < " + row.mendedIn() + "\n");
      for (String name : row.each()) {
        text.append("#undef " + name + "\n#define " + name)
            .append(" _Pragma(\"GCC error \\\"" + row.error(name) + "\\\"\")\n");
      }
      text.append("#endif\n");
    }
    return text.toString();
  }

  /** The header that every pass of a CUDA source includes after clang's own. */
  public Path prelude() {
    return folder.resolve("headers").resolve(PRELUDE_NAME);
  }

  /** The flags that tell clang where the toolkit is. */
  public List<String> locationFlags() {
    return toolkit.vendor().clangFlags(toolkit, folder);
  }

  /** The {@link #locationFlags}, and those that put the shim's headers on the search path. */
  public List<String> flags() {
    List<String> flags = new ArrayList<>(locationFlags());
    flags.addAll(List.of("-isystem", folder.resolve("headers").toString()));
    // Debug information must not tell where the cache lies.
    flags.add("-fdebug-prefix-map=" + folder + "=/cuda-maven-plugin");
    return flags;
  }

  /** The flags that give a {@code .cu} source what nvcc gives it unasked. */
  public List<String> forcedHeader() {
    return List.of("-include", toolkit.vendor().forcedHeader());
  }

  private static void link(Path link, Path target) throws IOException {
    if (!Files.isSymbolicLink(link) || !Files.readSymbolicLink(link).equals(target)) {
      AtomicFiles.create(link, temporary -> Files.createSymbolicLink(temporary, target));
    }
  }
}
