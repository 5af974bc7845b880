// Uses the kernels, device functions and variables of a static library from the other compiler.
#include "check.h"

extern __constant__ int base;
__global__ void exported(int *out);
__device__ int callable(int x);
extern "C" int ask(int *out);

__global__ void caller(int *out) { *out = callable(2) + base; }

int main() {
  needGpu();
  int *out = shared<int>(), twenty = 20;
  CUDA(cudaMemcpyToSymbol(base, &twenty, sizeof twenty));
  caller<<<1, 1>>>(out);
  AFTER(*out == 42);
  exported<<<1, 1>>>(out);
  AFTER(*out == 21);
  EXPECT(ask(out) == 0 && *out == 101);
}
