// Prints a line for each of twelve typical kernels: its name, a checksum, and its least microseconds.
#include <algorithm>
#include <cub/cub.cuh>
#include <mma.h>
#include <vector>
#include "check.h"
using namespace nvcuda::wmma;

const int SIDE = 4096, N = SIDE * SIDE, MATRIX = 2048;
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void fill(float *in, half *halves) {
  in[INDEX] = (INDEX * 2654435761u >> 24) / 256.f;
  halves[INDEX] = in[INDEX];
}
__global__ void saxpy(const float *in, float *out) { out[INDEX] = 3 * in[INDEX] + in[N - 1 - INDEX]; }
__global__ void reduce(const float *in, float *out) {
  float sum = 0;
  for (int i = INDEX; i < N; i += gridDim.x * blockDim.x) sum += in[i];
  for (int step = 16; step; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (threadIdx.x % 32 == 0) out[INDEX / 32] = sum;
}
__global__ void transpose(const float *in, float *out) {
  __shared__ float tile[32][33];
  int x = blockIdx.x * 32, y = blockIdx.y * 32;
  for (int row = threadIdx.y; row < 32; row += 8) tile[row][threadIdx.x] = in[(y + row) * SIDE + x + threadIdx.x];
  __syncthreads();
  for (int row = threadIdx.y; row < 32; row += 8) out[(x + row) * SIDE + y + threadIdx.x] = tile[threadIdx.x][row];
}
__global__ void stencil(const float *__restrict__ in, float *__restrict__ out) {
  int x = INDEX % SIDE, y = INDEX / SIDE;
  float sum = 0;
  for (int dy = -2; dy <= 2; dy++)
    for (int dx = -2; dx <= 2; dx++) sum += in[min(max(y + dy, 0), SIDE - 1) * SIDE + min(max(x + dx, 0), SIDE - 1)];
  out[INDEX] = sum / 25;
}
__global__ void histogram(const float *in, float *out) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = INDEX; i < N; i += gridDim.x * blockDim.x) atomicAdd(bins + int(in[i] * 256), 1);
  __syncthreads();
  out[INDEX] = bins[threadIdx.x];
}
__global__ void sgemm(const float *a, const float *b, float *c, int n) {
  __shared__ float left[16][64], right[16][64];
  float sums[4][4] = {};
  int x = threadIdx.x % 16 * 4, y = threadIdx.x / 16 * 4;
  for (int start = 0; start < n; start += 16) {
    for (int i = threadIdx.x; i < 1024; i += 256) {
      left[i % 16][i / 16] = a[(blockIdx.y * 64 + i / 16) * n + start + i % 16];
      right[i / 64][i % 64] = b[(start + i / 64) * n + blockIdx.x * 64 + i % 64];
    }
    __syncthreads();
    for (int k = 0; k < 16; k++)
      for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) sums[i][j] += left[k][y + i] * right[k][x + j];
    __syncthreads();
  }
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++) c[(blockIdx.y * 64 + y + i) * n + blockIdx.x * 64 + x + j] = sums[i][j];
}
__global__ void tensorCores(const half *a, float *c, int n) {
  fragment<matrix_a, 16, 16, 16, half, row_major> x;
  fragment<matrix_b, 16, 16, 16, half, col_major> y;
  fragment<accumulator, 16, 16, 16, float> z;
  int row = blockIdx.y * 16, column = INDEX / 32 * 16;
  fill_fragment(z, 0);
  for (int k = 0; k < n; k += 16) {
    load_matrix_sync(x, a + row * n + k, n);
    load_matrix_sync(y, a + column * n + k, n);
    mma_sync(z, x, y, z);
  }
  store_matrix_sync(c + row * n + column, z, n, mem_row_major);
}
__global__ void softmax(const float *in, float *out, int n) {
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ Reduce::TempStorage scratch;
  __shared__ float total;
  in += blockIdx.x * n, out += blockIdx.x * n;
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += 256) sum += expf(in[i]);
  sum = Reduce(scratch).Sum(sum);
  if (threadIdx.x == 0) total = sum;
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += 256) out[i] = expf(in[i]) / total;
}
__global__ void nbody(const float4 *bodies, float *out, int n) {
  float4 own = bodies[INDEX];
  float3 force = {};
  for (int i = 0; i < n; i++) {
    float4 other = bodies[i];
    float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z, inverse = rsqrtf(x * x + y * y + z * z + .01f);
    float pull = other.w * inverse * inverse * inverse;
    force.x += x * pull, force.y += y * pull, force.z += z * pull;
  }
  out[INDEX] = norm3df(force.x, force.y, force.z);
}
__global__ void options(const float *in, float *out) {
  double price = 5 + 25 * in[INDEX], years = .25 + in[N - 1 - INDEX], spread = .3 * sqrt(years);
  double d = (log(price / 20) + .065 * years) / spread;
  out[INDEX] = price * normcdf(d) - 20 * exp(-.02 * years) * normcdf(d - spread);
}
__global__ void mandelbrot(float *out, int limit) {
  float a = INDEX % SIDE * 3.f / SIDE - 2, b = INDEX / SIDE * 2.f / SIDE - 1, x = 0, y = 0;
  int steps = 0;
  for (; steps < limit && x * x + y * y < 4; steps++) {
    float next = x * x - y * y + a;
    y = 2 * x * y + b, x = next;
  }
  out[INDEX] = steps;
}

float *out;

template <class Launch> void measure(const char *name, Launch launch) {
  cudaEvent_t start, end;
  CUDA(cudaEventCreate(&start));
  CUDA(cudaEventCreate(&end));
  CUDA(cudaMemset(out, 0, N * sizeof(float)));
  float least = 1e9, millis;
  for (int round = 0; round < 50; round++) {
    CUDA(cudaEventRecord(start));
    launch();
    CUDA(cudaEventRecord(end));
    CUDA(cudaEventSynchronize(end));
    CUDA(cudaGetLastError());
    CUDA(cudaEventElapsedTime(&millis, start, end));
    least = std::min(least, millis);
  }
  std::vector<float> result(N);
  CUDA(cudaMemcpy(result.data(), out, N * sizeof(float), cudaMemcpyDeviceToHost));
  double checksum = 0;
  for (int i = 0; i < N; i++) checksum += result[i] * (1. + i % 7);
  std::printf("%s %.9g %.1f\n", name, checksum, 1000 * least);
}

int main() {
  needGpu();
  float *in;
  half *halves;
  CUDA(cudaMalloc(&in, N * sizeof(float)));
  CUDA(cudaMalloc(&out, N * sizeof(float)));
  CUDA(cudaMalloc(&halves, N * sizeof(half)));
  fill<<<N / 256, 256>>>(in, halves);
  measure("saxpy", [&] { saxpy<<<N / 256, 256>>>(in, out); });
  measure("reduction", [&] { reduce<<<1024, 256>>>(in, out); });
  measure("transpose", [&] { transpose<<<dim3(SIDE / 32, SIDE / 32), dim3(32, 8)>>>(in, out); });
  measure("stencil", [&] { stencil<<<N / 256, 256>>>(in, out); });
  measure("histogram", [&] { histogram<<<1024, 256>>>(in, out); });
  measure("sgemm", [&] { sgemm<<<dim3(MATRIX / 64, MATRIX / 64), 256>>>(in, in + N / 2, out, MATRIX); });
  measure("wmma", [&] { tensorCores<<<dim3(MATRIX / 64, MATRIX / 16), 128>>>(halves, out, MATRIX); });
  measure("softmax", [&] { softmax<<<SIDE, 256>>>(in, out, SIDE); });
  measure("n-body", [&] { nbody<<<256, 256>>>((float4 *)in, out, 8192); });
  measure("black-scholes", [&] { options<<<N / 256, 256>>>(in, out); });
  measure("mandelbrot", [&] { mandelbrot<<<N / 256, 256>>>(out, 256); });
  void *scratch = nullptr;
  size_t size;
  CUDA(cub::DeviceRadixSort::SortKeys(scratch, size, in, out, N));
  CUDA(cudaMalloc(&scratch, size));
  measure("radix-sort", [&] { CUDA(cub::DeviceRadixSort::SortKeys(scratch, size, in, out, N)); });
}
