package io.fatbin.cuda.driver;

import io.fatbin.cuda.driver.compile.CompilePlan;
import io.fatbin.cuda.driver.device.CudaTools;
import io.fatbin.cuda.engine.graph.Command;
import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.model.Source;
import io.fatbin.cuda.model.gpu.GpuArch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The device code that one source was compiled to, for one GPU architecture.
 *
 * @param images its PTX, machine code or bitcode
 * @param assembler runs ptxas on it once more, and has it tell each kernel's resources
 */
public record DeviceFiles(
    String output, String source, GpuArch arch, List<Path> images, Optional<Command> assembler) {
  /** Looks at a source that has been built. */
  static DeviceFiles of(CompilePlan plan, Source source, GpuArch arch, Path scratch) {
    List<Path> images =
        Stream.of("ptx", "cubin", "hsaco", "bc")
            .map(extension -> plan.paths().device(source, arch, extension))
            .filter(file -> Files.exists(plan.directory().resolve(file)))
            .toList();
    Path ptx = plan.paths().device(source, arch, "ptx");
    String output = plan.request().name();
    if (!images.contains(ptx)) {
      return new DeviceFiles(output, source.name(), arch, images, Optional.empty());
    }
    Path cubin = scratch.resolve(new Digest().add(ptx.toString()).finish());
    Command ptxas =
        new CudaTools(plan.toolchain(), plan.options())
            .assemble(
                output + ": " + source.name(), arch, plan.request().isRelocatable(), ptx, cubin)
            .plus(List.of("-v"));
    return new DeviceFiles(output, source.name(), arch, images, Optional.of(ptxas));
  }
}
