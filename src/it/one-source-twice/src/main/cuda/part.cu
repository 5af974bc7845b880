static __device__ int state;

__global__ void KERNEL() { state++; }

void RESET() {
  int zero = 0;
  cudaMemcpyToSymbol(state, &zero, sizeof zero);
}
