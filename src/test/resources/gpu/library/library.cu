// Built as several libraries, with either compiler. Each must keep to its own kernel and variable.
static __device__ int calls;
__constant__ int base;
template <class T> __global__ void answer(T *out) { *out = VALUE + 100 * ++calls; }

__global__ void exported(int *out) { *out = base + VALUE; }
__device__ int callable(int x) { return x + base; }

extern "C" int ask(int *out) {
  answer<<<1, 1>>>(out);
  return cudaGetLastError() || cudaDeviceSynchronize();
}
