// What threads do together: votes, shuffles, atomics, fences and tensor cores.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <mma.h>
#include "check.h"
namespace cg = cooperative_groups;
using namespace nvcuda::wmma;

__global__ void exchange(long long *out) {
  int lane = threadIdx.x % 32;
  double sum = lane;
  for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(~0u, sum, step);
  unsigned odd = __ballot_sync(~0u, lane & 1), alike = __match_any_sync(~0u, lane / 8);
  int eight = cg::reduce(cg::tiled_partition<8>(cg::this_thread_block()), lane, cg::plus<int>());
  int count = __syncthreads_count(lane < 3);
  if (lane % 3 == 0) {
    cg::coalesced_group some = cg::coalesced_threads();
    if (some.thread_rank() == 0) atomicAdd((unsigned long long *)out + 5, some.size());
  }
  if (threadIdx.x == 9) out[0] = sum, out[1] = odd, out[2] = alike, out[3] = eight, out[4] = count;
}

struct Counters { unsigned lock, guarded, wrapped, least, done; int most; float sum; double precise; unsigned short narrow; };
__global__ void count(Counters *c, int *parts) {
  atomicInc(&c->wrapped, 9);
  atomicMin(&c->least, 0x80000000u + threadIdx.x);
  atomicMax_system(&c->most, -int(threadIdx.x));
  atomicAdd(&c->sum, 1);
  atomicAdd(&c->precise, .5);
  for (unsigned short seen = 0, old; (old = atomicCAS(&c->narrow, seen, (unsigned short)(seen + 1))) != seen;) seen = old;
  if (threadIdx.x) return;
  while (atomicCAS(&c->lock, 0, 1)) {}
  __threadfence();
  *(volatile unsigned *)&c->guarded += 1;
  __threadfence();
  atomicExch(&c->lock, 0);

  parts[1 + blockIdx.x] = blockIdx.x;
  __threadfence();
  if (atomicAdd(&c->done, 1) == gridDim.x - 1)
    for (int i = 1; i <= gridDim.x; i++) parts[0] += ((volatile int *)parts)[i];
}

__global__ void multiply(const half *a, const half *b, float *c) {
  __shared__ __align__(32) half staged[256];
  ((int4 *)staged)[threadIdx.x] = ((const int4 *)b)[threadIdx.x];
  __syncwarp();
  fragment<matrix_a, 16, 16, 16, half, row_major> x;
  fragment<matrix_b, 16, 16, 16, half, row_major> y;
  fragment<accumulator, 16, 16, 16, float> z;
  load_matrix_sync(x, a, 16);
  load_matrix_sync(y, staged, 16);
  fill_fragment(z, 1);
  mma_sync(z, x, y, z);
  store_matrix_sync(c, z, 16, mem_row_major);
}

int main() {
  needGpu();
  long long *out = shared<long long>(6);
  exchange<<<1, 64>>>(out);
  AFTER(out[0] == 496 && out[1] == 0xaaaaaaaa && out[2] == 0xff00 && out[3] == 92 && out[4] == 6 && out[5] == 22);

  Counters *c = shared<Counters>();
  int *parts = shared<int>(65);
  c->least = ~0u, c->most = -99;
  count<<<64, 8>>>(c, parts);
  AFTER(c->guarded == 64 && c->wrapped == 2 && c->least == 0x80000000u && c->most == 0);
  EXPECT(c->sum == 512 && c->precise == 256 && c->narrow == 512 && parts[0] == 2016);

  half *a = shared<half>(256), *b = shared<half>(256);
  float *product = shared<float>(256);
  for (int i = 0; i < 256; i++) a[i] = float(i % 7), b[i] = float(i % 5);
  multiply<<<1, 32>>>(a, b, product);
  for (int i = 0; i < 256; i++) {
    int wanted = 1;
    for (int k = 0; k < 16; k++) wanted += (i / 16 * 16 + k) % 7 * ((k * 16 + i % 16) % 5);
    AFTER(product[i] == wanted);
  }
}
