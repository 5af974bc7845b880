#include <geometry/length.cuh>

__global__ void measure(float *out) { *out = length(3, 4); }

int main() {
  float *out;
  if (cudaMallocManaged(&out, sizeof(float)) != cudaSuccess) return 77; // Skipped: no GPU.
  measure<<<1, 1>>>(out);
  return cudaDeviceSynchronize() != cudaSuccess || *out != 5;
}
