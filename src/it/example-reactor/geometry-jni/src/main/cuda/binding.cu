#include <geometry/length.cuh>

#include "org_example_Geometry.h"

__global__ void measure(float x, float y, float *out) { *out = length(x, y); }

JNIEXPORT jfloat JNICALL Java_org_example_Geometry_length(JNIEnv *, jclass, jfloat x, jfloat y) {
  float result = NAN, *out;
  if (cudaMalloc(&out, sizeof result) == cudaSuccess) {
    measure<<<1, 1>>>(x, y, out);
    cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
    cudaFree(out);
  }
  return result;
}
