"""The benchmark's own workloads. Each function returns the files of a source folder."""

COMMON = """#pragma once
#include <cstdio>
#include <stdexcept>
#include <string>

inline void check(cudaError_t status, const char *what) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string(what) + ": " + cudaGetErrorString(status));
}
"""

# Headers, a kernel's body, and host code that uses the headers.
KERNELS = [
    (["vector"],
     "if (i < n) out[i] = in[i] * @N@.5f + sinf(in[i]);",
     "std::vector<float> host(n, 1.0f); result = host[n / 2];"),
    (["cooperative_groups.h", "vector"],
     "auto tile = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());\n"
     "  float sum = i < n ? in[i] : 0;\n"
     "  for (int step = 16; step > 0; step /= 2) sum += tile.shfl_down(sum, step);\n"
     "  if (tile.thread_rank() == 0) atomicAdd(out, sum + @N@);",
     "std::vector<float> host(n); result = host.size();"),
    (["algorithm", "iostream", "vector"],
     "__shared__ float tile[258];\n"
     "  tile[threadIdx.x + 1] = i < n ? in[i] : 0;\n"
     "  __syncthreads();\n"
     "  if (i < n) out[i] = (tile[threadIdx.x] + tile[threadIdx.x + 1] + tile[threadIdx.x + 2]) / @N@;",
     "std::vector<float> host(n); std::sort(host.begin(), host.end()); std::cout << host[0];"),
    (["cuda_fp16.h"],
     "if (i < n) out[i] = __half2float(__hmul(__float2half(in[i]), __float2half(@N@.0f)));",
     "result = n;"),
    (["fstream", "cassert"],
     "float sum = 0;\n"
     "  for (int k = 0; k < 16 + @N@; k++) sum += in[(i + k) % n] * expf(-0.1f * k);\n"
     "  if (i < n) out[i] = sum;",
     'assert(n > 0); std::ifstream file("input"); file >> result;'),
    ([],
     "if (i < n) atomicAdd(&out[static_cast<unsigned>(in[i]) % (@N@ + 8)], 1.0f);",
     "result = 0;"),
]

THRUST = [
    (["thrust/sort.h"], "thrust::sort(data.begin(), data.end());"),
    (["thrust/reduce.h"], "result = thrust::reduce(data.begin(), data.end());"),
    (["thrust/scan.h"], "thrust::inclusive_scan(data.begin(), data.end(), data.begin());"),
    (["thrust/functional.h", "thrust/transform.h"],
     "thrust::transform(data.begin(), data.end(), data.begin(), thrust::negate<float>());"),
    (["thrust/count.h"], "result = thrust::count(data.begin(), data.end(), 1.0f);"),
    (["cub/cub.cuh"],
     "size_t bytes = 0;\n"
     "  cub::DeviceReduce::Max(nullptr, bytes, data.data().get(), data.data().get(), n);"),
]


def includes(headers):
    return "".join(f"#include <{header}>\n" for header in headers)


def with_main(sources):
    declared = "".join(f"float run{i}(int);\n" for i in range(len(sources)))
    files = {f"k{i:04}.cu": text.replace("@N@", str(i + 1)) for i, text in enumerate(sources)}
    files["k0000.cu"] += declared + "int main() { return run0(256) < 0; }\n"
    return files | {"common.cuh": COMMON}


def kernels(count=24):
    sources = []
    for i in range(count):
        headers, device, host = KERNELS[i % len(KERNELS)]
        sources.append(f"""{includes(headers)}#include "common.cuh"

__global__ void kernel{i}(const float *in, float *out, int n) {{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  {device}
}}

float run{i}(int n) {{
  float result = 0, *in, *out;
  check(cudaMalloc(&in, n * sizeof(float)), "in");
  check(cudaMalloc(&out, n * sizeof(float)), "out");
  kernel{i}<<<(n + 255) / 256, 256>>>(in, out, n);
  {host}
  return result;
}}
""")
    return with_main(sources)


def thrust(bodies=THRUST * 3):
    return with_main([f"""{includes(["thrust/device_vector.h"] + headers)}#include "common.cuh"

float run{i}(int n) {{
  float result = 0;
  thrust::device_vector<float> data(n, @N@.0f);
  {body}
  return result + data[0];
}}
""" for i, (headers, body) in enumerate(bodies)])


def many():
    return with_main([f"""__global__ void kernel{i}(float *out) {{ out[threadIdx.x] *= @N@; }}
float run{i}(int n) {{ kernel{i}<<<1, n>>>(nullptr); return 0; }}
""" for i in range(2000)])


WORKLOADS = {
    "kernels": kernels,
    "thrust": thrust,
    "one": lambda: kernels(1),
    "one-thrust": lambda: thrust(THRUST[1:2]),
    "many": many,
}
