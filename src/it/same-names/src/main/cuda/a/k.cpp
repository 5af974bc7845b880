#include <cuda_runtime.h>

int third() { return dim3(3).x; }
