__global__ void square(float *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= values[i];
}

extern "C" int squares_gpus() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

// Returns a cudaError_t.
extern "C" int squares_compute(float *values, int n) {
  if (n == 0) return cudaSuccess;
  float *device;
  cudaError_t status = cudaMalloc(&device, n * sizeof(float));
  if (status != cudaSuccess) return status;
  cudaMemcpy(device, values, n * sizeof(float), cudaMemcpyHostToDevice);
  square<<<(n + 255) / 256, 256>>>(device, n);
  cudaMemcpy(values, device, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(device);
  return cudaGetLastError();
}
