// Target regions, which must run on the GPU and not fall back to the host.
#include <cmath>
#include <cstdio>
#include <omp.h>
#include <vector>

#pragma omp declare target
int factor = 1;
static int scaled(int value) { return factor * value; }
#pragma omp end declare target

int main() {
  if (omp_get_num_devices() == 0) return 77;
  factor = 3;
#pragma omp target update to(factor)
  std::vector<double> values(1000, 16);
  double *data = values.data();
  long sum = 0;
  int onHost = 1;
#pragma omp target teams distribute parallel for map(data[:1000]) reduction(+ : sum)
  for (int i = 0; i < 1000; i++) data[i] = std::sqrt(data[i]), sum += scaled(i);
#pragma omp target map(from : onHost)
  onHost = omp_is_initial_device();
  std::printf("sum %ld, root %g, on the host %d\n", sum, values[999], onHost);
  return sum != 1498500 || values[999] != 4 || onHost;
}
