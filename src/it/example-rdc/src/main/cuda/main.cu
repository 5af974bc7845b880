#include <cstdio>

#include "scale.cuh"

static __device__ int result;

static int readResult() {
  int value = 0;
  cudaMemcpyFromSymbol(&value, result, sizeof value);
  return value;
}

// Calls a device function of another source, which takes relocatable device code.
__global__ void compute(int value) { result = scale(value); }

int main() {
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    std::puts("The program was built, but there is no GPU to run its kernels on.");
    return 0;
  }

  setFactor(6);
  compute<<<1, 1>>>(7);
  int value = readResult();

  std::printf("6 * 7 = %d: %s\n", value, value == 42 ? "correct" : "wrong");
  return value != 42;
}
