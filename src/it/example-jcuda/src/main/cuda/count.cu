extern "C" __global__ void count(int *out) { out[threadIdx.x] = threadIdx.x + 1; }
