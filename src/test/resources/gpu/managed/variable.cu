// A variable that both sides use directly.
#include "check.h"

__managed__ int counter = 40;
__global__ void count() { atomicAdd(&counter, 1); }

int main() {
  needGpu();
  counter++;
  count<<<1, 1>>>();
  AFTER(counter == 42);
}
