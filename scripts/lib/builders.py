"""The contestants. Each builds its own copy of the sources, with a cache of its own."""
import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from xml.sax.saxutils import escape


def cpu_seconds_of_children(process):
    """Waits for a process to end. Returns what the programs that it started took, without its own."""
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


class Builder:
    def __init__(self, name, folder, sources, options):
        self.name, self.folder, self.options = name, folder, options
        self.cache = folder / "cache"
        self.environment = dict(os.environ)
        shutil.copytree(sources, folder / "src")

    def time(self, *command):
        """Runs a command, and returns its seconds."""
        start = time.perf_counter()
        with subprocess.Popen([str(word) for word in command], cwd=self.folder, env=self.environment,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              errors="replace") as process:
            self.log = process.stdout.read()
            self.tool_seconds = cpu_seconds_of_children(process)
        seconds = time.perf_counter() - start
        if process.returncode != 0:
            print(f"{self.name} failed:\n{self.log[-3000:]}", file=sys.stderr)
            raise subprocess.CalledProcessError(process.returncode, command)
        return seconds

    def clean(self):
        shutil.rmtree(self.folder / "target", ignore_errors=True)

    def stop(self):
        pass


def plugin_element(builder, configuration, more="<extensions>true</extensions>"):
    options = builder.options
    return f"""<plugin>
    <groupId>io.fatbin</groupId><artifactId>cuda-maven-plugin</artifactId>
    <version>{os.environ["PLUGIN_VERSION"]}</version>{more}
    <configuration>
      <compiler>{options.compiler}</compiler>
      <gpuArchs>{options.archs}</gpuArchs>
      <standard>{options.std}</standard>
      <jobs>{options.jobs}</jobs>
      <cacheDirectory>{builder.cache}</cacheDirectory>
      {options.settings}{configuration}
    </configuration>
  </plugin>"""


def stand_ins(folder, toolkit):
    """Flags for plain clang, which includes two headers whether or not the toolkit has them."""
    (folder / "stand-ins").mkdir()
    for header in ("curand_mtgp32_kernel.h", "texture_fetch_functions.h"):
        (folder / "stand-ins" / header).touch()
    return f"-Wno-unknown-cuda-version -idirafter {folder}/stand-ins -isystem {toolkit}/include/cccl"


def has_device_lambda(sources):
    """Nvcc's flag for such lambdas slows every compile, so a peer gets it only where it is needed."""
    pattern = re.compile(rb"\]\s*(\([^()]*\)\s*)?(__host__\s+)?__device__")
    return any(pattern.search(file.read_bytes()) for file in sources.rglob("*")
               if file.suffix in (".cu", ".cuh", ".h", ".hpp"))


class Plugin(Builder):
    def __init__(self, folder, sources, options):
        super().__init__("plugin", folder, sources, options)

        def listed(name, values):
            return f"<{name}>" + "".join(f"<item>{escape(v)}</item>" for v in values) + f"</{name}>"

        plugin = plugin_element(self, f"""
      <sourceDirectory>src</sourceDirectory>
      <outputType>{options.type}</outputType>
      {listed("includes", options.files)}
      {listed("includeDirectories", ["src/" + folder for folder in options.include])}
      {listed("defines", options.define)}""")
        (folder / "pom.xml").write_text(f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>benchmark</groupId><artifactId>app</artifactId><version>1</version>
  <packaging>cuda</packaging>
  <build><plugins>{plugin}</plugins></build>
</project>
""")

    def build(self, *flags):
        return self.time("mvn", "--batch-mode", "--offline", "package", *flags)

    def errors(self, *flags):
        done = subprocess.run(["mvn", "--batch-mode", "--offline", "package", *flags], cwd=self.folder,
                              capture_output=True, text=True, errors="replace")
        return [line for line in done.stdout.splitlines() if "error:" in line]

    def watch(self, edits):
        """The seconds from each edit to the linked binary, under cuda:watch."""
        with subprocess.Popen(["mvn", "--batch-mode", "--offline", "cuda:watch"], cwd=self.folder,
                              stdout=subprocess.PIPE, text=True, errors="replace") as maven:
            def wait():
                line = next(line for line in maven.stdout if "Watching for changes" in line)
                assert "Built" in line, line

            try:
                wait()
                seconds = []
                for edit in edits:
                    time.sleep(1)
                    start = time.perf_counter()
                    edit()
                    wait()
                    seconds.append(time.perf_counter() - start)
                return seconds
            finally:
                maven.terminate()
                maven.stdout.read()

    def job_seconds(self):
        """From the start of the last build's first job to the end of its last."""
        jobs = json.loads((self.folder / "target/cuda/trace.json").read_text())["traceEvents"]
        return max(job["ts"] + job["dur"] for job in jobs) / 1e6

    def toolchain(self):
        """The compiler and the toolkit that the plugin picks, so that the peers get the same."""
        self.time("mvn", "--batch-mode", "cuda:phases")
        shutil.rmtree(self.cache)
        return re.search(r"Using (\w+ \S+ \((.*)\) and \w+ \S+ \((.*)\)) for", self.log).groups()


class CMake(Builder):
    """CMake + Ninja, named after its compiler and its cache: nvcc, clang+ccache."""

    def __init__(self, name, folder, sources, options, clang, toolkit):
        super().__init__(name, folder, sources, options)
        compiler, _, self.launcher = name.partition("+")
        self.tools = Path(os.environ["PEERS"])
        self.environment |= {"CCACHE_DIR": str(self.cache), "SCCACHE_DIR": str(self.cache),
                             "SCCACHE_SERVER_UDS": str(folder / "sccache.socket")}
        self.settings = {
            "CMAKE_MAKE_PROGRAM": self.tools / "ninja",
            "CMAKE_CUDA_ARCHITECTURES": options.archs.replace(",", ";"),
            "CMAKE_CUDA_COMPILER": clang if compiler == "clang" else Path(toolkit, "bin/nvcc"),
            "CMAKE_CUDA_FLAGS": "-O3 --expt-relaxed-constexpr" + " --extended-lambda" * has_device_lambda(sources),
            "CMAKE_CXX_FLAGS": "-O3",
            "CUDAToolkit_ROOT": toolkit,
        }
        if compiler == "clang":
            self.settings["CMAKE_CXX_COMPILER"] = clang
            self.settings["CMAKE_CUDA_FLAGS"] = "-O3 " + stand_ins(folder, toolkit)
        if self.launcher:
            for language in ("CUDA", "CXX"):
                self.settings[f"CMAKE_{language}_COMPILER_LAUNCHER"] = self.tools / self.launcher
        (folder / "CMakeLists.txt").write_text(self.lists())

    def lists(self):
        def quoted(values):
            return " ".join(f"[=[{value}]=]" for value in values)

        options = self.options
        files = quoted("src/" + name for name in options.files)
        languages = "CUDA" if all(name.endswith(".cu") for name in options.files) else "CXX CUDA"
        return f"""cmake_minimum_required(VERSION 3.25)
project(app LANGUAGES {languages})
set(CMAKE_CUDA_STANDARD {options.std})
set(CMAKE_CXX_STANDARD {options.std})
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
{f"add_executable(app {files})" if options.type == "executable" else f"add_library(app STATIC {files})"}
target_include_directories(app PRIVATE src {quoted("src/" + name for name in options.include)})
target_include_directories(app SYSTEM PRIVATE ${{CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}})
target_compile_definitions(app PRIVATE {quoted(options.define)})
"""

    def build(self):
        self.configuring = 0
        if not (self.folder / "target").exists():
            self.configuring = self.time(self.tools / "cmake", "-G", "Ninja", "-B", "target",
                                         *(f"-D{k}={v}" for k, v in self.settings.items()))
        return self.configuring + self.time(self.tools / "ninja", "-C", "target",
                                            "-j", self.options.jobs)

    def stop(self):
        if self.launcher == "sccache":
            subprocess.run([self.tools / "sccache", "--stop-server"], env=self.environment,
                           capture_output=True, check=False)
