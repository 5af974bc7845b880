// Writes an array as a surface, and reads it as a texture.
#include "check.h"

__global__ void draw(cudaSurfaceObject_t surface) {
  int x = threadIdx.x, y = threadIdx.y;
  surf2Dwrite(1.f, surface, 4 * x, y);
  surf2Dwrite(surf2Dread<float>(surface, 4 * x, y) * (x + 10 * y), surface, 4 * x, y);
}
__global__ void sample(cudaTextureObject_t texture, float *out) {
  out[0] = tex2D<float>(texture, 2, 1.5f);
  out[1] = tex2Dgather<float4>(texture, 2, 2).y;
}

int main() {
  needGpu();
  cudaResourceDesc resource = {cudaResourceTypeArray};
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  CUDA(cudaMallocArray(&resource.res.array.array, &format, 4, 4, cudaArraySurfaceLoadStore));
  cudaTextureDesc filter = {};
  filter.filterMode = cudaFilterModeLinear;
  cudaSurfaceObject_t surface;
  cudaTextureObject_t texture;
  CUDA(cudaCreateSurfaceObject(&surface, &resource));
  CUDA(cudaCreateTextureObject(&texture, &resource, &filter, nullptr));
  float *samples = shared<float>(2);
  draw<<<1, dim3(4, 4)>>>(surface);
  sample<<<1, 1>>>(texture, samples);
  AFTER(samples[0] == 11.5f && samples[1] == 22);
}
