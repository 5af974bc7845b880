#include <geometry/length.cuh>

__host__ __device__ float length(float x, float y) { return sqrtf(x * x + y * y); }
