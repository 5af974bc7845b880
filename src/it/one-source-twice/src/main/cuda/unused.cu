// Nothing needs this member of the archives, so its undefined call must not fail the link.
__device__ int nowhere();
__global__ void unused(int *out) { *out = nowhere(); }
