#include <cstdio>
#include <vector>

__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

int main() {
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    std::puts("The program was built, but there is no GPU to run its kernels on.");
    return 0;
  }

  const int n = 1 << 20;
  const size_t bytes = n * sizeof(float);
  std::vector<float> x(n, 1), y(n, 2);
  float *deviceX, *deviceY;
  cudaMalloc(&deviceX, bytes);
  cudaMalloc(&deviceY, bytes);
  cudaMemcpy(deviceX, x.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(deviceY, y.data(), bytes, cudaMemcpyHostToDevice);
  saxpy<<<n / 256, 256>>>(n, 3, deviceX, deviceY);
  cudaMemcpy(y.data(), deviceY, bytes, cudaMemcpyDeviceToHost);

  bool correct = y == std::vector<float>(n, 5);
  std::printf("3 * 1 + 2 = %g: %s\n", y[0], correct ? "correct" : cudaGetErrorString(cudaGetLastError()));
  return !correct;
}
