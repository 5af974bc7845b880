#include "org_example_Vectors.h"

__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

JNIEXPORT jint JNICALL Java_org_example_Vectors_gpus(JNIEnv *, jclass) {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

JNIEXPORT void JNICALL Java_org_example_Vectors_saxpy(JNIEnv *env, jclass, jfloat a, jfloatArray x,
                                                      jfloatArray y) {
  int n = min(env->GetArrayLength(x), env->GetArrayLength(y));
  if (n == 0) return;
  float *both;
  cudaError_t status = cudaMallocManaged(&both, 2 * sizeof(float) * n);
  if (status == cudaSuccess) {
    env->GetFloatArrayRegion(x, 0, n, both);
    env->GetFloatArrayRegion(y, 0, n, both + n);
    saxpy<<<(n + 255) / 256, 256>>>(n, a, both, both + n);
    status = cudaGetLastError();
    if (status == cudaSuccess) status = cudaDeviceSynchronize();
    if (status == cudaSuccess) env->SetFloatArrayRegion(y, 0, n, both + n);
    cudaFree(both);
  }
  if (status != cudaSuccess)
    env->ThrowNew(env->FindClass("java/lang/IllegalStateException"), cudaGetErrorString(status));
}
