// Kernels that launch kernels.
#include "check.h"

__global__ void finish(int *out) { out[1] = out[0]; }
template <class T> __global__ void descend(int *out, T depth) {
  atomicAdd(out, 1);
  if (depth > 0) descend<<<1, 2>>>(out, T(depth - 1));
}
__global__ void start(int *out) {
  descend<<<1, 2>>>(out, short(2));
  out[2] = cudaGetLastError() == cudaSuccess;
  finish<<<1, 1, 0, cudaStreamTailLaunch>>>(out);
}

int main() {
  needGpu();
  int *out = shared<int>(3);
  start<<<1, 1>>>(out);
  AFTER(out[0] == 14 && out[1] == 14 && out[2] == 1);
}
