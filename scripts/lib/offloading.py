"""HIP, OpenMP, LTO and another host, built with the plugin and with plain clang under Ninja."""
import os
from pathlib import Path
from typing import NamedTuple

from builders import Builder, stand_ins
from workloads import kernels, with_main


def hip():
    files = with_main([f"""#include <hip/hip_runtime.h>
#include <vector>
__global__ void kernel{i}(float *out) {{ out[threadIdx.x] = sinf(out[threadIdx.x]) * @N@; }}
float run{i}(int n) {{ std::vector<float> host(n); kernel{i}<<<1, n>>>(nullptr); return host[0]; }}
""" for i in range(8)])
    return {name.replace(".cu", ".hip"): text for name, text in files.items() if name != "common.cuh"}


def openmp():
    files = with_main([f"""#include <vector>
float run{i}(int n) {{
  std::vector<float> host(n, @N@);
  float sum = 0, *data = host.data();
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : data[:n])
  for (int i = 0; i < n; i++) sum += data[i];
  return sum;
}}
""" for i in range(8)])
    return {name.replace(".cu", ".cpp"): text for name, text in files.items() if name != "common.cuh"}


class Kind(NamedTuple):
    """The sources, the plugin's settings, and what clang takes to compile and to link."""
    files: object
    archs: str
    settings: str
    compile: str
    link: str


KINDS = {
    "hip": Kind(hip, "gfx900,gfx90a", "", "", "-lamdhip64"),
    "openmp": Kind(openmp, "sm_80,sm_90", "<openmp>true</openmp>",
                   "-fopenmp --libomptarget-nvptx-bc-path={libraries}", "-fopenmp"),
    "openmp-lto": Kind(openmp, "sm_80,sm_90", "<openmp>true</openmp><lto>true</lto>",
                       "-fopenmp -foffload-lto", "-fopenmp -foffload-lto"),
    "lto": Kind(lambda: kernels(8), "sm_80,sm_90", "<lto>true</lto>", "-fgpu-rdc --offload-new-driver -foffload-lto",
                "--offload-link -fgpu-rdc -foffload-lto -L{toolkit}/lib64 -lcudart_static"),
    "aarch64": Kind(lambda: kernels(8), "sm_80,sm_90", "<targetTriple>aarch64-linux-gnu</targetTriple>",
                    "--target=aarch64-linux-gnu", ""),
}


class PlainClang(Builder):
    launcher = ""

    def __init__(self, name, folder, sources, options, clang, toolkit):
        super().__init__(name, folder, sources, options)
        kind = KINDS[options.sources]
        where = (f"--rocm-path={toolkit} --rocm-device-lib-path={os.environ['HIP_DEVICE_LIB_PATH']}"
                 if options.sources == "hip" else f"--cuda-path={toolkit} {stand_ins(folder, toolkit)}")
        archs = " ".join(f"--offload-arch={arch}" for arch in options.archs.split(","))
        flags = kind.compile.format(libraries=Path(clang).resolve().parent.parent / "lib")
        objects = [f"target/{file}.o" for file in options.files]
        link = (f"{clang} -O3 {where} {archs} $in {kind.link.format(toolkit=toolkit)} -o $out"
                if kind.link else "ar rcs $out $in")
        (folder / "build.ninja").write_text(
            f"rule compile\n  command = {clang} -O3 -fPIC -std=c++17 {where} {archs} {flags} -c $in -o $out\n"
            f"rule link\n  command = {link}\n"
            + "".join(f"build {made}: compile src/{file}\n" for made, file in zip(objects, options.files))
            + f"build target/app: link {' '.join(objects)}\n")

    def build(self):
        return self.time(Path(os.environ["PEERS"], "ninja"), "-j", self.options.jobs)
