package io.fatbin.cuda.mojo.parameters;

import io.fatbin.cuda.fs.Digest;
import io.fatbin.cuda.mojo.maven.DependencyResolver;
import io.fatbin.cuda.mojo.maven.LogReporter;
import io.fatbin.cuda.mojo.maven.ReactorState;
import io.fatbin.cuda.support.Reporter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MavenPluginManager;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.apache.maven.project.ProjectDependenciesResolver;
import org.codehaus.plexus.configuration.PlexusConfiguration;
import org.eclipse.aether.RepositorySystem;
import org.jspecify.annotations.Nullable;

/**
 * The parameters that all goals share. Most are bound as text and read by {@link RequestReader},
 * because Maven would take a mistyped boolean for false, and split a flag at its commas.
 */
public abstract class CudaParameters extends AbstractMojo {
  /** The CUDA compiler: clang, nvcc, or auto for clang where the program behaves as with nvcc. */
  @Parameter(property = "cuda.compiler", defaultValue = "auto")
  @Nullable String compiler;

  /** The toolkit's version, such as 12.9. One that is not installed comes from conda-forge. */
  @Parameter(property = "cuda.cudaVersion")
  @Nullable String cudaVersion;

  /** Clang's version, such as 23. One that is not installed comes from conda-forge. */
  @Parameter(property = "cuda.clangVersion")
  @Nullable String clangVersion;

  /** The oldest glibc to run on, such as 2.17. It comes from conda-forge, with a GCC. */
  @Parameter(property = "cuda.glibcVersion")
  @Nullable String glibcVersion;

  /** ROCm's folder, for AMD GPUs. By default <code>ROCM_PATH</code>, /opt/rocm or /usr. */
  @Parameter(property = "cuda.rocmPath")
  @Nullable String rocmPath;

  /** The host to compile for, such as aarch64-linux-gnu. By default this machine. */
  @Parameter(property = "cuda.targetTriple")
  @Nullable String targetTriple;

  /** The folder with that host's headers and libraries. By default the compiler's choice. */
  @Parameter(property = "cuda.sysroot")
  @Nullable String sysroot;

  /** Whether OpenMP's target regions in C and C++ sources are compiled for the GPUs. */
  @Parameter(property = "cuda.openmp", defaultValue = "false")
  @Nullable String openmp;

  /** Whether device code is optimized at link time, across sources and modules. Implies rdc. */
  @Parameter(property = "cuda.lto", defaultValue = "false")
  @Nullable String lto;

  /**
   * The CUDA toolkit's folder. By default the first of: an entry of type cuda in toolchains.xml,
   * <code>CUDA_PATH</code>, <code>CUDA_HOME</code>, the toolkit of the nvcc on PATH, and the usual
   * folders.
   */
  @Parameter(property = "cuda.cudaPath")
  @Nullable String cudaPath;

  /** Clang, as a path or a name on PATH. By default the newest that suits toolkit and archs. */
  @Parameter(property = "cuda.clangPath")
  @Nullable String clangPath;

  /**
   * The GCC whose headers and libraries every pass uses. By default the newest that clang finds, or
   * else the g++ on PATH; with nvcc, g++ or else the newest g++-NN that the toolkit accepts.
   */
  @Parameter(property = "cuda.hostCompiler")
  @Nullable String hostCompiler;

  /**
   * The GPUs to build for: sm_80, 80, 8.0 or 8.0+PTX for a cubin and PTX; 80-real for a cubin;
   * compute_80 or 80-virtual for PTX; gfx90a for an AMD GPU; all, all-major or native. By default
   * those of the dependencies, or else the oldest arch that the toolkit and the compiler support.
   */
  @Parameter(property = "cuda.gpuArchs")
  @Nullable List<@Nullable String> gpuArchs;

  /**
   * Which side of the CUDA sources to compile: full, host-only or device-only. By default full, or
   * device-only if embed names no library.
   */
  @Parameter(property = "cuda.mode")
  @Nullable String mode;

  /** Where to stop: binary, or assembly for PTX and host assembly. */
  @Parameter(property = "cuda.emit", defaultValue = "binary")
  @Nullable String emit;

  /** What to link: executable, shared or static. By default executable; in a jar module, shared. */
  @Parameter(property = "cuda.outputType")
  @Nullable String outputType;

  /** The NAME in bin/NAME, lib/libNAME.so or lib/libNAME.a, below target/cuda. */
  @Parameter(property = "cuda.outputName", defaultValue = "${project.artifactId}")
  @Nullable String outputName;

  /** The folder of the sources. */
  @Parameter(property = "cuda.sourceDirectory", defaultValue = "src/main/cuda")
  @Nullable String sourceDirectory;

  /** Patterns for the sources to build. By default every CUDA, HIP, C++ and C source. */
  @Parameter(property = "cuda.includes")
  @Nullable List<@Nullable String> includes;

  /** Patterns for the sources to leave out. */
  @Parameter(property = "cuda.excludes")
  @Nullable List<@Nullable String> excludes;

  /**
   * Nested sourceSet elements, each with any of directory, includes, excludes, language, defines
   * and compilerArgs. One with a directory adds a source root; one without applies to the matching
   * sources of the source directory.
   */
  @Parameter @Nullable PlexusConfiguration sourceSets;

  /** The folders of the headers that are published. They are on the include path. */
  @Parameter(property = "cuda.publicHeaderDirectories", defaultValue = "src/main/include")
  @Nullable List<@Nullable String> publicHeaderDirectories;

  /** The folder in which each NAME.in is a template for NAME, as for CMake's configure_file. */
  @Parameter(property = "cuda.templateDirectory", defaultValue = "src/main/cuda-templates")
  @Nullable String templateDirectory;

  /** The folder that includes name before a generated header: mylib for mylib/config.h. */
  @Parameter(property = "cuda.templatePrefix")
  @Nullable String templatePrefix;

  /** Header folders, searched after the source directory and the public headers. */
  @Parameter(property = "cuda.includeDirectories")
  @Nullable List<@Nullable String> includeDirectories;

  /** NAME or NAME=VALUE macros for every pass: nested elements, or a string split at spaces. */
  @Parameter(property = "cuda.defines")
  @Nullable PlexusConfiguration defines;

  /** The standard for CUDA and C++ sources. */
  @Parameter(property = "cuda.standard", defaultValue = "c++17")
  @Nullable String standard;

  /** The standard for C sources. By default the compiler's. */
  @Parameter(property = "cuda.cStandard")
  @Nullable String cStandard;

  /** The optimization level of host and device code: 0, 1, 2, 3, s or z. */
  @Parameter(property = "cuda.optimization", defaultValue = "3")
  @Nullable String optimization;

  /**
   * Debug information: none, lines (for profilers), host (also the host's variables) or full (also
   * the device's, which turns off ptxas's optimizer).
   */
  @Parameter(property = "cuda.debug", defaultValue = "none")
  @Nullable String debug;

  /**
   * As nvcc's --use_fast_math, for device code only: flush to zero, and approximate division, roots
   * and transcendental functions.
   */
  @Parameter(property = "cuda.fastMath", defaultValue = "false")
  @Nullable String fastMath;

  /** Flags for every pass of every source: nested elements, or one string split at spaces. */
  @Parameter(property = "cuda.compilerArgs")
  @Nullable PlexusConfiguration compilerArgs;

  /** Flags for the host pass of CUDA sources, and for C and C++ sources. */
  @Parameter(property = "cuda.hostArgs")
  @Nullable PlexusConfiguration hostArgs;

  /** Flags for every device pass. */
  @Parameter(property = "cuda.deviceArgs")
  @Nullable PlexusConfiguration deviceArgs;

  /**
   * Flags for one arch's device pass: an element named after each arch, or one string of words such
   * as sm_90=-DHOPPER.
   */
  @Parameter(property = "cuda.archArgs")
  @Nullable PlexusConfiguration archArgs;

  /** Flags for ptxas. */
  @Parameter(property = "cuda.ptxasArgs")
  @Nullable PlexusConfiguration ptxasArgs;

  /**
   * How fatbins are compressed: default (as by nvcc), none, speed, balance or size. The last four
   * need CUDA 12.8 or later.
   */
  @Parameter(property = "cuda.compress", defaultValue = "default")
  @Nullable String compress;

  /** Flags for the compiler that links, such as -Wl,-z,now. They are split only at spaces. */
  @Parameter(property = "cuda.linkerArgs")
  @Nullable PlexusConfiguration linkerArgs;

  /**
   * Libraries to link, by name or path. A name may be the outputName of another execution, or one
   * of the toolkit's, such as cublas or cuda.
   */
  @Parameter(property = "cuda.libraries")
  @Nullable List<@Nullable String> libraries;

  /** Folders that are searched for libraries, before the toolkit's. */
  @Parameter(property = "cuda.libraryDirectories")
  @Nullable List<@Nullable String> libraryDirectories;

  /**
   * Packages from conda-forge, such as fmt=11, whose headers and libraries are on the search paths.
   */
  @Parameter(property = "cuda.packages")
  @Nullable List<@Nullable String> packages;

  /** Modules of pkg-config, whose flags are used to compile and to link. */
  @Parameter(property = "cuda.pkgConfig")
  @Nullable List<@Nullable String> pkgConfig;

  /** The version in a shared library's soname: 1 gives libNAME.so.1. */
  @Parameter(property = "cuda.soVersion")
  @Nullable String soVersion;

  /**
   * What to strip from an executable or a shared library: none, debug or all. It is published
   * apart.
   */
  @Parameter(property = "cuda.strip", defaultValue = "none")
  @Nullable String strip;

  /** Static libraries, or dependencies by artifactId, of which every object is linked. */
  @Parameter(property = "cuda.wholeArchives")
  @Nullable List<@Nullable String> wholeArchives;

  /** How to link the CUDA runtime: static, shared or none. */
  @Parameter(property = "cuda.cudaRuntime", defaultValue = "static")
  @Nullable String cudaRuntime;

  /** Whether to device-link a static library now, so that a plain host linker can link it. */
  @Parameter(property = "cuda.deviceLink", defaultValue = "false")
  @Nullable String deviceLink;

  /** What the embed goal packs: one or more of library, fatbin, ptx and cubin. */
  @Parameter(property = "cuda.embed", defaultValue = "library")
  @Nullable List<@Nullable String> embed;

  /**
   * The folder in the jar, or / for its top. It may hold {os}, {arch}, {os.name}, {os.arch},
   * {cudaMajor} and {cudaVersion}.
   */
  @Parameter(property = "cuda.embedPath", defaultValue = "META-INF/native/{os}-{arch}")
  @Nullable String embedPath;

  /** Shared libraries to pack too, from libraryDirectories or the toolkit. */
  @Parameter(property = "cuda.embedLibraries")
  @Nullable List<@Nullable String> embedLibraries;

  /** The folder with an OS-ARCH folder of libraries for each platform that is built elsewhere. */
  @Parameter(property = "cuda.prebuiltDirectory", defaultValue = "src/main/prebuilt")
  @Nullable String prebuiltDirectory;

  /** Whether a native method that the embedded library lacks fails the build. */
  @Parameter(property = "cuda.jniCheck", defaultValue = "true")
  @Nullable String jniCheck;

  /** The classifier of the jar or zip with the binaries, such as {os}-{arch}-cuda{cudaMajor}. */
  @Parameter(property = "cuda.classifier")
  @Nullable String classifier;

  /** Relocatable device code: lets device code use functions and variables of other sources. */
  @Parameter(property = "cuda.rdc", defaultValue = "false")
  @Nullable String rdc;

  /** Each source's compilation unit ID: hash, random (not reproducible), none or fixed:TEXT. */
  @Parameter(property = "cuda.cuid", defaultValue = "hash")
  @Nullable String cuid;

  /** Whether to fail if host and device disagree on a kernel's name or parameters. */
  @Parameter(property = "cuda.launchCheck", defaultValue = "true")
  @Nullable String launchCheck;

  /** How many jobs may run at once in the whole reactor. By default the number of cores. */
  @Parameter(property = "cuda.jobs")
  @Nullable String jobs;

  /** Where compile jobs run: local, or slurm for the nodes of a Slurm allocation. */
  @Parameter(property = "cuda.executor", defaultValue = "local")
  @Nullable String executor;

  /** Options for salloc, such as --ntasks=64, if Maven does not already run in an allocation. */
  @Parameter(property = "cuda.slurmArgs")
  @Nullable PlexusConfiguration slurmArgs;

  /** Whether to keep results in the cache and take them from it. */
  @Parameter(property = "cuda.cache", defaultValue = "true")
  @Nullable String cache;

  /** The folder in which the plugin makes its cache. By default XDG_CACHE_HOME, or ~/.cache. */
  @Parameter(property = "cuda.cacheDirectory")
  @Nullable String cacheDirectory;

  /** The most that the cache may hold, such as 500 MB. */
  @Parameter(property = "cuda.cacheSize", defaultValue = "10 GB")
  @Nullable String cacheSize;

  /** The address of a folder on an HTTP server, from which results are taken too. */
  @Parameter(property = "cuda.remoteCache")
  @Nullable String remoteCache;

  /** Whether results are also stored in the remote cache. */
  @Parameter(property = "cuda.remoteCacheWrite", defaultValue = "false")
  @Nullable String remoteCacheWrite;

  /** The id of the server in settings.xml that has the remote cache's credentials. */
  @Parameter(property = "cuda.remoteCacheServer", defaultValue = "cuda-cache")
  @Nullable String remoteCacheServer;

  /** Whether to use precompiled headers, and one front end for several archs. */
  @Parameter(property = "cuda.preambles", defaultValue = "true")
  @Nullable String preambles;

  /** Whether to do nothing. */
  @Parameter(property = "cuda.skip", defaultValue = "false")
  @Nullable String skip;

  /** Whether to print each command that runs. */
  @Parameter(property = "cuda.verbose", defaultValue = "false")
  @Nullable String verbose;

  /** Whether to print why each job runs. */
  @Parameter(property = "cuda.explain", defaultValue = "false")
  @Nullable String explain;

  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  protected MavenProject project;

  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  protected MavenSession session;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
  protected MojoExecution execution;

  @Inject MavenPluginManager pluginManager;
  @Inject RepositorySystem repositories;
  @Inject ProjectDependenciesResolver dependencyResolver;

  protected final ParameterValues values() {
    return new ParameterValues(execution.getMojoDescriptor());
  }

  protected final PluginDescriptor descriptor() {
    return execution.getMojoDescriptor().getPluginDescriptor();
  }

  protected final DependencyResolver resolver() {
    return new DependencyResolver(session, project, repositories, dependencyResolver);
  }

  protected final Reporter reporter(String round) {
    return new LogReporter(getLog(), new ReactorState(session), project.getId(), round);
  }

  /** Two builds of the plugin may have one version, so its jar's checksum counts too. */
  protected final String pluginVersion() throws IOException {
    PluginDescriptor plugin = descriptor();
    File jar = plugin.getPluginArtifact() == null ? null : plugin.getPluginArtifact().getFile();

    return plugin.getVersion()
        + "-"
        + (jar != null && jar.isFile() ? Digest.crc32(Files.newInputStream(jar.toPath())) : 0);
  }
}
