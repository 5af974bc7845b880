// Compares each SIMD intrinsic with its definition for one lane. With clang the host runs the
// plugin's code for them; a GPU, if there is one, runs the intrinsics themselves.
#include <cstdio>
#include <cstdlib>

#define TEST(X, name, test) X(cmp##name, -(test)) X(set##name, test)
#define ORDER(X, sign, x, y) \
  TEST(X, lt##sign, x < y) TEST(X, le##sign, x <= y) TEST(X, gt##sign, x > y) TEST(X, ge##sign, x >= y) \
  X(min##sign, x < y ? x : y) X(max##sign, x > y ? x : y) X(absdiff##sign, abs(x - y)) X(sad##sign, abs(x - y))
#define OF_TWO(X) \
  ORDER(X, s, s, t) ORDER(X, u, u, v) TEST(X, eq, u == v) TEST(X, ne, u != v) \
  X(add, u + v) X(addss, SIGNED(s + t)) X(addus, UNSIGNED(u + v)) \
  X(sub, u - v) X(subss, SIGNED(s - t)) X(subus, UNSIGNED(u - v)) \
  X(avgs, (s + t + (s + t >= 0)) >> 1) X(avgu, (u + v + 1) >> 1) X(haddu, (u + v) >> 1)
#define OF_ONE(X) X(abs, abs(s)) X(absss, SIGNED(abs(s))) X(neg, -s) X(negss, SIGNED(-s))
#define SIGNED(x) max(-half, min(half - 1, x))
#define UNSIGNED(x) max(0, min(full, x))

#define CHECK(name, count, lane, actual) { \
    const int bits = 32 / count, half = 1 << (bits - 1), full = 2 * half - 1; \
    unsigned wanted = 0; \
    for (int at = 0; at < 32; at += bits) { \
      int u = a >> at & full, v = b >> at & full, s = (u ^ half) - half, t = (v ^ half) - half; \
      wanted += #name[0] == 's' && #name[1] == 'a' ? (lane) : unsigned((lane) & full) << at; \
    } \
    if (wanted != actual && wrong++ < 5) printf("__v" #name #count "(%x, %x) is not %x\n", a, b, wanted); \
  }
#ifdef __CUDA_ARCH__
#define CALL(name) __v##name
#else
#define CALL(name) __nv_v##name
#endif
#define TWO(name, lane) CHECK(name, 2, lane, CALL(name##2)(a, b)) CHECK(name, 4, lane, CALL(name##4)(a, b))
#define ONE(name, lane) CHECK(name, 2, lane, CALL(name##2)(a)) CHECK(name, 4, lane, CALL(name##4)(a))

__host__ __device__ int check(unsigned x, unsigned y) {
  int wrong = 0;
#if defined(__CUDA_ARCH__) || defined(__CUDA__)
  // Every pair of bytes meets in the lowest lane, and in the highest.
  unsigned a = x * 0x1000001 | (y * 0x9e37 & 0xffff) << 8, b = y * 0x1000001 | (x * x * 0x7f01 & 0xffff) << 8;
  OF_TWO(TWO) OF_ONE(ONE)
#endif
  return wrong;
}

__device__ int wrongOnGpu;
__global__ void all() { atomicAdd(&wrongOnGpu, check(blockIdx.x, threadIdx.x)); }

int main() {
  int wrong = 0, gpus = 0;
  for (int i = 0; i < 1 << 16 && !wrong; i++) wrong = check(i >> 8, i & 255);
  if (!wrong && cudaGetDeviceCount(&gpus) == cudaSuccess && gpus) {
    all<<<256, 256>>>();
    if (cudaMemcpyFromSymbol(&wrong, wrongOnGpu, sizeof wrong) != cudaSuccess) wrong = 1;
  }
  std::printf(wrong ? "wrong\n" : "right\n");
#ifdef NEEDS_GPU
  if (!wrong && !gpus) return 77;
#endif
  return wrong != 0;
}
