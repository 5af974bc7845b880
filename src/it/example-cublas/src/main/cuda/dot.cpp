#include <cstdio>
#include <cublas_v2.h>
#include <cuda_runtime.h>

int main() {
  int major = 0;
  cublasGetProperty(MAJOR_VERSION, &major);
  float *x, sum = 0;
  if (cudaMallocManaged(&x, 3 * sizeof(float)) != cudaSuccess) {
    std::printf("cuBLAS %d is there, but no GPU.\n", major);
    return 0;
  }
  x[0] = 1, x[1] = 2, x[2] = 3;
  cublasHandle_t handle;
  if (cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS) {
    cublasSdot(handle, 3, x, 1, x, 1, &sum);
    cublasDestroy(handle);
  }
  std::printf("1 + 4 + 9 = %g: %s\n", sum, sum == 14 ? "correct" : "wrong");
  return sum != 14;
}
