// Each way to name a kernel, to pass it arguments and to launch it.
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include "check.h"

struct Empty {};
struct Padded { char a; double b; short c; bool d; };
struct alignas(32) Aligned { int a; };
struct Bits { unsigned a : 3; int b : 7; unsigned long long c : 40; };
struct Large { int values[900]; };
struct Derived : Empty, Padded { float3 e; };
union Either { char a; long b; };
enum class Small : unsigned char { seven = 7 };
struct Copied {
  int a;
  __host__ __device__ Copied(int a) : a(a) {}
  __host__ __device__ Copied(const Copied &other) : a(other.a) {}
  __host__ __device__ ~Copied() {}
};

__global__ void scalars(int *out, bool a, char b, short c, Small d, half e, double f, __int128 g, signed char h) {
  *out = a && b == 2 && c == -3 && d == Small::seven && __half2float(e) == 5 && f == 6 && g >> 64 == 7 && h == -8;
}
__global__ void records(int *out, char a, Empty, Padded b, Aligned c, Bits d, Either e, Derived f, Copied g, float4 h) {
  *out = a == 1 && b.b == 3 && b.d && c.a == 5 && d.b == -6 && d.c == 1ull << 39 && e.a == 8 && f.c == 9 && f.e.z == 10 && g.a == 11 && h.w == 12;
}
__global__ void large(int *out, Large in) { in.values[threadIdx.x] += 1; atomicAdd(out, in.values[threadIdx.x] + in.values[899]); }

static __global__ void internal(int *out) { *out = 10; }
namespace { __global__ void anonymous(int *out) { *out = 11; } }
namespace outer { inline namespace v1 { __global__ void nested(int *out) { *out = 12; } } }
extern "C" __global__ void unmangled(int *out) { *out = 13; }
__global__ void overloaded(int *out) { *out = 14; }
__global__ void overloaded(int *out, float value) { *out = value; }
template <int N, class... T> __global__ void __launch_bounds__(64) variadic(int *out, T... values) { *out = (N + ... + values); }
template <class F> __global__ void apply(int *out, F f) { *out = f(threadIdx.x); }
template <class T> struct Holder {
  T value;
  void run(int *out) { apply<<<1, 1>>>(out, [*this] __device__(int) { return value; }); }
};
__global__ void add(int *out, int value) { atomicAdd(out, value); }
__global__ void place(int *out) {
  if (threadIdx.z == 3 && threadIdx.y == 2 && threadIdx.x == 1) atomicAdd(out, gridDim.y * blockDim.z + blockIdx.z + warpSize);
}
__global__ void whole(int *out) {
  atomicAdd(out, 1);
  cooperative_groups::this_grid().sync();
  if (*out != 128) out[1] = 1;
}

int main() {
  needGpu();
  int *out = shared<int>(2);
  scalars<<<1, 1>>>(out, true, 2, -3, Small::seven, half(5.f), 6, __int128(7) << 64, -8);
  AFTER(*out == 1);
  Derived derived;
  derived.c = 9, derived.e.z = 10, *out = 0;
  records<<<1, 1>>>(out, 1, {}, {2, 3, 4, true}, {5}, {1, -6, 1ull << 39}, {8}, derived, 11, {0, 0, 0, 12});
  AFTER(*out == 1);
  Large values = {};
  values.values[899] = 2, *out = 0;
  large<<<1, 32>>>(out, values);
  AFTER(*out == 96);

  internal<<<1, 1>>>(out);
  AFTER(*out == 10);
  anonymous<<<1, 1>>>(out);
  AFTER(*out == 11);
  outer::nested<<<1, 1>>>(out);
  AFTER(*out == 12);
  void (*pointer)(int *) = unmangled;
  pointer<<<1, 1>>>(out);
  AFTER(*out == 13);
  overloaded<<<1, 1>>>(out);
  AFTER(*out == 14);
  overloaded<<<1, 1>>>(out, 15);
  AFTER(*out == 15);
  variadic<10><<<1, 1>>>(out, 'a' - 'a', 2L, 4.0);
  AFTER(*out == 16);
  int captured = 17;
  apply<<<1, 1>>>(out, [=] __device__(int) { return captured; });
  AFTER(*out == 17);
  apply<<<1, 1>>>(out, [=] __host__ __device__(int) { return captured + 1; });
  AFTER(*out == 18);
  Holder<short>{19}.run(out);
  AFTER(*out == 19);

  cudaFuncAttributes attributes;
  CUDA(cudaFuncGetAttributes(&attributes, variadic<10, int, long, double>));
  EXPECT(attributes.maxThreadsPerBlock == 64);
  variadic<10><<<1, 65>>>(out, 0, 2L, 4.0);
  EXPECT(cudaGetLastError() != cudaSuccess);
  *out = 0;
  place<<<dim3(1, 2, 3), dim3(2, 3, 4)>>>(out);
  AFTER(*out == 6 * 40 + 6);

  int one = 1;
  void *arguments[] = {&out, &one};
  *out = 0;
  CUDA(cudaLaunchKernel((void *)add, 1, 1, arguments));
  cudaLaunchConfig_t configuration = {1, 1};
  CUDA(cudaLaunchKernelEx(&configuration, add, out, 2));
  AFTER(*out == 3);

  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CUDA(cudaStreamCreate(&stream));
  CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  add<<<1, 1, 0, stream>>>(out, 4);
  CUDA(cudaStreamEndCapture(stream, &graph));
  CUDA(cudaGraphInstantiate(&executable, graph));
  AFTER(*out == 3);
  CUDA(cudaGraphLaunch(executable, stream));
  AFTER(*out == 7);

  *out = 0;
  CUDA(cudaLaunchCooperativeKernel((void *)whole, 4, 32, arguments));
  AFTER(out[0] == 128 && out[1] == 0);
}
