package io.fatbin.cuda.toolchain.compiler;

import io.fatbin.cuda.model.gpu.GpuArch;
import java.util.function.Predicate;

/**
 * A compiler that suits the toolkit, with the host toolchain that suits both.
 *
 * @param supports whether the compiler can build for an arch of the toolkit
 */
public record CompilerMatch(Compiler compiler, HostToolchain host, Predicate<GpuArch> supports) {}
