// The program that the doctor goal builds and runs.
#include <cstdio>
#include <string>

#ifdef __HIP__
#define cudaDeviceProp hipDeviceProp_t
#define cudaError_t hipError_t
#define cudaSuccess hipSuccess
#define cudaGetDeviceProperties hipGetDeviceProperties
#define cudaGetErrorString hipGetErrorString
#define cudaGetLastError hipGetLastError
#define cudaMemcpyFromSymbol hipMemcpyFromSymbol
#endif

static __device__ int answer;

__global__ void compute(int factor) { answer = 6 * factor; }

int main() {
  cudaDeviceProp gpu;
  cudaError_t status = cudaGetDeviceProperties(&gpu, 0);
  if (status != cudaSuccess) {
    std::printf("It starts, but has no GPU to run on: %s.\n", cudaGetErrorString(status));
    return 0;
  }
  int result = 0;
  compute<<<1, 1>>>(7);
  status = cudaGetLastError();
  if (status == cudaSuccess) status = cudaMemcpyFromSymbol(&result, answer, sizeof result);
  std::string outcome = status != cudaSuccess ? cudaGetErrorString(status)
                        : result == 42        ? "the kernel ran"
                                              : "the kernel gave a wrong result";
  std::printf("On %s (%d.%d): %s.\n", gpu.name, gpu.major, gpu.minor, outcome.c_str());
  return result != 42;
}
