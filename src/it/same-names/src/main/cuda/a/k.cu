__global__ void first() {}
