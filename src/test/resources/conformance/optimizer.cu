// Above each kernel stand instructions that both compilers must leave in it, in that order.
#include <mma.h>
using namespace nvcuda::wmma;
static __device__ int setting;
static __constant__ int table[2];
__device__ int noValue(int *p) { *p = 1; }
__device__ int load(int *p) { int v; asm("ld.u32 %0, [%1];" : "=r"(v) : "l"(p)); return v; }
__device__ int ticks() { int v; asm("mov.u32 %0, %%clock;" : "=r"(v)); return v; }
__device__ void multiply(half *a, half *b, float *c) {
  fragment<matrix_a, 16, 16, 16, half, row_major> x; load_matrix_sync(x, a, 16);
  fragment<matrix_b, 16, 16, 16, half, col_major> y; load_matrix_sync(y, b, 16);
  fragment<accumulator, 16, 16, 16, float> z; fill_fragment(z, 0);
  mma_sync(z, x, y, z); store_matrix_sync(c, z, 16, mem_row_major);
}
#define KERNEL extern "C" __global__ void

// keeps ld.global st.global
KERNEL punnedArray(long long *in, float *out) { float v[8]; for (int i = 0; i < 4; i++) ((long long *)v)[i] = in[i]; *out = v[3]; }
// keeps st.global st.global ld.global st.global
KERNEL punnedHalves(half *h, half2 *w) { h[0] = h[2]; *w = half2(h[4], h[5]); h[3] = h[0]; }
// keeps st.global st.global
KERNEL missingReturn(int *p) { noValue(p); p[5] = 2; }
// keeps bra atom shfl
KERNEL uninitializedShuffle(int *p) { int v; if (threadIdx.x == 0) v = atomicAdd(p, 1); p[9] = __shfl_sync(~0u, v, 0); }
// keeps ld.global bra
KERNEL spin(int *p) { while (*p == 0) {} p[1] = 1; }
// keeps trap
KERNEL nullCheck(int *p) { int v = *p; if (!p) __trap(); p[1] = v; }
// keeps ld.u32 bar ld.u32
KERNEL inlineLoad(int *p) { int a = load(p); __syncthreads(); p[1] = a + load(p); }
// keeps %clock %clock
KERNEL inlineClock(int *p) { *p = ticks() - ticks(); }
// keeps [setting] [table+4]
KERNEL staticVariables(int *p) { *p = setting + table[1]; }
// keeps sqrt.rn.f32
KERNEL root(float *p) { *p = 1 / sqrtf(*p); }
// keeps fma.rn.f32
KERNEL fused(float *p) { p[0] = p[1] * p[2] + p[3]; }
// keeps mul.rn.f32 add.rn.f32
KERNEL unfused(float *p) { p[0] = __fadd_rn(__fmul_rn(p[1], p[2]), p[3]); }
// keeps ld.global.v st.global.v
KERNEL wideCopy(float4 *a, float4 *b) { b[threadIdx.x] = a[threadIdx.x]; }
// keeps st.shared.v
KERNEL castCopy(int4 *a, int n) { extern __shared__ half rows[][72]; *((int4 *)&rows[n][0] + threadIdx.x) = *a; }
// keeps shared.add global.add.f32
KERNEL atomics(unsigned *p) { __shared__ unsigned s[9]; atomicAdd(s + *p, 1); atomicAdd((float *)p, s[1]); }
// keeps m16n16k16.global.f16 m16n16k16.shared.f16 m16n16k16.global.f32
KERNEL tensorCores(half *a, float *c) { __shared__ half s[256]; s[threadIdx.x] = a[1]; multiply(a, s, c); }
