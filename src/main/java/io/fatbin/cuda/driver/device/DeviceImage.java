package io.fatbin.cuda.driver.device;

import io.fatbin.cuda.model.gpu.GpuArch;
import java.nio.file.Path;

/** A file of device code: machine code, or else PTX. */
public record DeviceImage(GpuArch arch, boolean cubin, Path file) {}
