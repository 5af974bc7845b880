package io.fatbin.cuda.driver.compile;

import io.fatbin.cuda.binary.Elf;
import io.fatbin.cuda.driver.device.DeviceImage;
import io.fatbin.cuda.engine.graph.Graph;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import io.fatbin.cuda.model.options.Embedded;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes the jobs for the sources of one language, with one compiler. Each method adds jobs to the
 * graph, and returns their result. A backend without device code is asked only for the host's.
 */
public interface CompilerBackend {
  CompilePlan plan();

  DeviceFormat format();

  /** Whether its device code, if any, comes as this kind of image. */
  default boolean makes(Embedded image) {
    return !format().bitcode();
  }

  /** What its jobs depend on, apart from the request. */
  String identity();

  /** The line that an editor needs to understand a source. */
  List<String> editorLine(Source source);

  /**
   * The host's object or assembly.
   *
   * @param embedded the source's bundled or packaged device code
   */
  Path host(Graph graph, Source source, @Nullable Path embedded, boolean assemble);

  /** A backend for sources with device code. */
  interface Offloading extends CompilerBackend {
    /** The device's assembly, or its IR if the format says bitcode. */
    Path device(Graph graph, Source source, GpuArch arch);

    /**
     * The device's machine code or bitcode.
     *
     * @param text adds the jobs of {@link #device}, if they are needed
     */
    Path assemble(Graph graph, Source source, GpuArch arch, Supplier<Path> text);

    /**
     * Fails if a kernel's parameter has one size on the host and another on a device.
     *
     * @param texts each arch's result of {@link #device}
     * @param scratch a file that this may write
     */
    default void checkParameters(Source source, Elf object, Map<GpuArch, Path> texts, Path scratch)
        throws IOException {}

    /** What the runtime loads: the images of all archs. */
    Path bundle(Graph graph, Source source, List<DeviceImage> images);
  }
}
