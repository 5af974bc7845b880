// What the self-checking programs share. Each exits with 77 if there is no GPU.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define EXPECT(...) \
  do { if (!(__VA_ARGS__)) { std::printf("%s:%d: wrong: %s\n", __FILE__, __LINE__, #__VA_ARGS__); std::exit(1); } } while (0)

#define CUDA(...) \
  do { if (cudaError_t status = (__VA_ARGS__)) { std::printf("%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); std::exit(1); } } while (0)

// Skips the program unless there is a GPU of at least this major version.
inline void needGpu(int major = 0) {
  int found = -1;
  if (cudaDeviceGetAttribute(&found, cudaDevAttrComputeCapabilityMajor, 0) != cudaSuccess || found < major) std::exit(77);
}

// Zeroed memory that both sides can use.
template <class T> T *shared(size_t count = 1) {
  T *memory;
  CUDA(cudaMallocManaged(&memory, count * sizeof(T)));
  CUDA(cudaMemset(memory, 0, count * sizeof(T)));
  CUDA(cudaDeviceSynchronize());
  return memory;
}

// Waits for the kernels, and then expects.
#define AFTER(...) \
  do { CUDA(cudaGetLastError()); CUDA(cudaDeviceSynchronize()); EXPECT(__VA_ARGS__); } while (0)
