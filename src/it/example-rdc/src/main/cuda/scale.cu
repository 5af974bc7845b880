#include "scale.cuh"

static __device__ int factor;

__device__ int scale(int value) { return value * factor; }

void setFactor(int value) { cudaMemcpyToSymbol(factor, &value, sizeof value); }
