// Variables of each kind, the device's heap, and its output.
#undef NDEBUG
#include <cassert>
#include <cstring>
#include <unistd.h>
#include "check.h"

__device__ int plain = 1;
static __device__ int hidden;
namespace { __constant__ float anonymous[2]; }
template <class T> __device__ T templated = T(4);
__device__ int *pointer = &plain;
__constant__ const char *const words[] = {"zero", "one"};
__device__ int twice(int x) { return 2 * x; }
__device__ int (*function)(int) = twice;
__device__ int next() { static int count; return ++count; }
__device__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

__global__ void variables(int *out, int (*given)(int), int five) {
  next();
  hidden += *pointer + anonymous[1] + templated<short> + words[five - 4][1] + given(five) + next() + factorial(five);
  *out = hidden;
}

struct Shape { __device__ virtual int corners() const = 0; __device__ virtual ~Shape() {} };
struct Square : Shape { __device__ int corners() const override { return 4; } };
struct Triangle : Shape { __device__ int corners() const override { return 3; } };
__global__ void create(Shape **shapes) { shapes[threadIdx.x] = threadIdx.x % 2 ? (Shape *)new Square : new Triangle; }
__global__ void destroy(Shape **shapes, int *out) {
  int *scratch = (int *)malloc(40);
  memset(scratch, 0, 40);
  scratch[9] += shapes[threadIdx.x]->corners();
  atomicAdd(out, scratch[9]);
  free(scratch);
  delete shapes[threadIdx.x];
}

__global__ void reverse(int *out) {
  extern __shared__ int dynamic[];
  __shared__ char odd[3];
  odd[threadIdx.x % 3] = 1;
  for (int i = threadIdx.x; i < 15000; i += blockDim.x) dynamic[i] = i;
  __syncthreads();
  atomicAdd(out, dynamic[14999 - threadIdx.x] + odd[2]);
}

__global__ void print(int one) { printf("%d %s %.1f %lld %c\n", one, words[one], 2.5f * one, 1LL << 40, 'x'); }
__global__ void refuse(int one) { assert(one == 2); }

int main() {
  needGpu();
  int *out = shared<int>(), hundred = 100, (*onDevice)(int);
  float two[] = {0, 2};
  CUDA(cudaMemcpyToSymbol(hidden, &hundred, sizeof hundred));
  CUDA(cudaMemcpyToSymbol(anonymous, two, sizeof two));
  CUDA(cudaMemcpyFromSymbol(&onDevice, function, sizeof onDevice));
  variables<<<1, 1>>>(out, onDevice, 5);
  AFTER(*out == 100 + 1 + 2 + 4 + 'n' + 10 + 2 + 120);
  size_t size;
  CUDA(cudaGetSymbolSize(&size, templated<short>));
  EXPECT(size == 2);

  Shape **shapes = shared<Shape *>(8);
  *out = 0;
  create<<<1, 8>>>(shapes);
  destroy<<<1, 8>>>(shapes, out);
  AFTER(*out == 28);

  *out = 0;
  CUDA(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
  reverse<<<1, 4, 60000>>>(out);
  AFTER(*out == 4 * 15000 - 6);

  FILE *captured = tmpfile();
  int usual = dup(1);
  dup2(fileno(captured), 1);
  print<<<1, 1>>>(1);
  cudaDeviceSynchronize();
  fflush(stdout);
  dup2(usual, 1);
  char line[80] = "";
  rewind(captured);
  EXPECT(fgets(line, sizeof line, captured) && !strcmp(line, "1 one 2.5 1099511627776 x\n"));

  refuse<<<1, 1>>>(1);
  EXPECT(cudaDeviceSynchronize() == cudaErrorAssert);
}
