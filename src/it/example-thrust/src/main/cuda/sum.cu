#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>

int main() {
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    std::puts("The program was built, but there is no GPU to run its kernels on.");
    return 0;
  }

  thrust::device_vector<int> numbers(100);
  thrust::sequence(numbers.begin(), numbers.end(), 1);
  int sum = thrust::reduce(numbers.begin(), numbers.end());

  std::printf("1 + ... + 100 = %d: %s\n", sum, sum == 5050 ? "correct" : "wrong");
  return sum != 5050;
}
