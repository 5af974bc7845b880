// Kernels whose results clang's defaults would change. Exits with 77 if there is no GPU.
#include <cmath>
#include <cstdio>
#include <cuda_fp16.h>

#define CHECK(condition) if (!(condition)) { printf("wrong: %s\n", #condition); atomicAdd(&wrong, 1); }
__device__ int wrong;
__constant__ int early;

struct Arguments {
  int first;
#ifdef __AVX__
  int second;
#endif
};

__device__ int load(const int *p) { int v; asm("ld.u32 %0, [%1];" : "=r"(v) : "l"(p)); return v; }

// The kernel gets its numbers as arguments, so that no compiler computes the answers.
__global__ void check(Arguments arguments, float two, unsigned big, int *memory) {
  int lane = threadIdx.x;
  float v[8];
  for (int i = 0; i < 4; i++) ((unsigned long long *)v)[i] = 0x4000000040000000ull * arguments.first;
  CHECK(v[lane % 8] == 2);
  __align__(4) half h[2] = {0, 0};
  *(half2 *)h = __float2half2_rn(two);
  CHECK(__half2float(h[1]) == 2);

  for (float x = two + lane; x < 9999; x += 32) CHECK(sqrtf(x) == __fsqrt_rn(x));
  CHECK(pow(5 * two, 40) > 1e39);
  CHECK(sizeof(clock()) == 8);
  CHECK(__int2float_rz(0x7fffffff - lane) < 2147483648.f);

  __shared__ unsigned least;
  least = 5;
  __syncthreads();
  atomicMin_block(&least, big);
  __syncthreads();
  CHECK(least == 5);

  int ticket;
  if (lane == 0) ticket = atomicAdd(memory, 1);
  CHECK(__shfl_sync(~0u, ticket, 0) == 0);
  int before = load(memory + 1);
  __syncthreads();
  memory[1] = 9;
  __syncthreads();
  CHECK(before == 0 && load(memory + 1) == 9);
  CHECK(memory[0] == 1);

  extern __shared__ char dynamic[];
  CHECK(__cvta_generic_to_shared(dynamic) % 16 == 0);
#if __CUDA_ARCH__ >= 900
  atomicAdd((float2 *)(memory + 2), make_float2(1, 1));
  __syncthreads();
  CHECK(((volatile float *)memory)[3] == 32);
#endif
#if __CUDACC_VER_MAJOR__ < 12
  CHECK(!"nvcc's version");
#endif
#ifdef __AVX__
  CHECK(arguments.second == 2);
#endif
  CHECK(early == 3);
}

static const int three = 3;
static const cudaError_t copied = cudaMemcpyToSymbol(early, &three, sizeof three);

int main() {
  int gpus = 0, *memory, failures = 1;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || !gpus) return 77;
  cudaMalloc(&memory, 16);
  cudaMemset(memory, 0, 16);
  Arguments arguments = {1};
#ifdef __AVX__
  arguments.second = 2;
#endif
  check<<<1, 32, 16>>>(arguments, 2, 0x80000000u, memory);
  return cudaDeviceSynchronize() || copied || cudaMemcpyFromSymbol(&failures, wrong, sizeof failures) || failures;
}
