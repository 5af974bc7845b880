#include <histogram/histogram.h>

__global__ void tally(const unsigned *values, unsigned size, unsigned *bins) {
  for (unsigned i = threadIdx.x; i < size; i += blockDim.x) {
    atomicAdd(bins + values[i] % HISTOGRAM_BINS, 1);
  }
}

std::optional<Histogram> count(const std::vector<unsigned> &values) {
  Histogram histogram;
  size_t bytes = values.size() * sizeof(unsigned);
  unsigned *bins;
  if (cudaMalloc(&bins, sizeof histogram + bytes) != cudaSuccess) {
    return std::nullopt;
  }
  cudaMemset(bins, 0, sizeof histogram);
  cudaMemcpy(bins + HISTOGRAM_BINS, values.data(), bytes, cudaMemcpyHostToDevice);
  tally<<<1, 256>>>(bins + HISTOGRAM_BINS, values.size(), bins);
  cudaMemcpy(histogram.data(), bins, sizeof histogram, cudaMemcpyDeviceToHost);
  cudaFree(bins);
  return histogram;
}
