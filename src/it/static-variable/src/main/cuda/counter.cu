static __device__ int counter;
static __constant__ int step;

__global__ void count() { counter += step; }

int main() {
  int one = 1;
  cudaMemcpyToSymbol(counter, &one, sizeof one);
  cudaMemcpyToSymbol(step, &one, sizeof one);
  count<<<1, 1>>>();
}
