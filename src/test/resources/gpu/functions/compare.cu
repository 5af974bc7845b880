// compare CALLS ONE.ptx OTHER.ptx: runs each call's kernel from both files on the same arguments, and
// compares all that they wrote. A line of CALLS is: kernel, result's type, text of the call.
#include <cmath>
#include <fstream>
#include <random>
#include <string>
#include <vector>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include "check.h"

// Each thread has 16 bytes for each of seven arguments, and for the result.
const int THREADS = 1 << 17, CELL = 16, CELLS = 8, ROW = CELL * CELLS, BYTES = THREADS * ROW;

std::mt19937_64 generator(1);

// Numbers at which functions change their behaviour, and ordinary ones of any size.
double number() {
  static const double edges[] = {0, 1, .5, 1.5, 2, 2.5, 3, 127, 128, 255, 256, 65504, 65520, 0x1p31, 0x1p32, 0x1p63, 0x1p64, 1e-7,
                                 1e-40, 1e-310, 3.4e38, 1.7e308, M_PI, INFINITY, NAN};
  double sign = generator() % 3 ? 1 : -1, unit = generator() / 0x1p64;
  switch (generator() % 4) {
    case 0: return sign * edges[generator() % std::size(edges)];
    case 1: return sign * unit;
    case 2: return sign * 40 * unit;
    default: return sign * std::ldexp(unit, int(generator() % 140) - 70);
  }
}

long long integer() {
  long long power = 1ull << generator() % 64;
  return generator() % 2 ? (long long)(generator() % 80) - 12 : (generator() % 2 ? power : -power) - generator() % 2;
}

template <class T, class Source> void fill(char *cell, Source source) {
  for (int i = 0; i < CELL / sizeof(T); i++) ((T *)cell)[i] = T(source());
}

// The types of the arguments are not known here, so each is tried. Half of the threads have one type only.
std::vector<char> arguments() {
  std::vector<char> bytes(BYTES);
  for (int cell = 0; cell < THREADS * CELLS; cell++) {
    char *at = &bytes[cell * CELL];
    switch ((cell / CELLS % 2 ? generator() : cell / CELLS / 2) % 7) {
      case 0: fill<float>(at, number); break;
      case 1: fill<double>(at, number); break;
      case 2: fill<half>(at, number); break;
      case 3: fill<nv_bfloat16>(at, number); break;
      case 4: fill<int>(at, integer); break;
      case 5: fill<long long>(at, integer); break;
      default: fill<long long>(at, [] { return generator(); });
    }
  }
  return bytes;
}

struct Differences { unsigned count, first; };

// Any two NaNs count as equal: neither compiler promises a sign or a payload.
template <class T> __device__ bool bothNan(const char *one, const char *other) { return isnan(*(T *)one) && isnan(*(T *)other); }

__global__ void compare(const char *one, const char *other, char type, Differences *found) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  one += thread * ROW, other += thread * ROW;
  int result = ROW - CELL;
  bool nans = type == 'f' ? bothNan<float>(one + result, other + result) : type == 'd' && bothNan<double>(one + result, other + result);
  bool same = true;
  for (int i = 0; i < (nans ? result : ROW); i += 8) same &= *(long long *)(one + i) == *(long long *)(other + i);
  if (!same) atomicAdd(&found->count, 1), atomicMin(&found->first, thread);
}

void show(const char *title, const char *row) {
  unsigned long long words[ROW / 8];
  CUDA(cudaMemcpy(words, row, ROW, cudaMemcpyDefault));
  std::printf("  %-6s %016llx %016llx %016llx -> %016llx %016llx\n", title, words[0], words[2], words[4], words[14], words[15]);
}

int main(int count, char **files) {
  needGpu(9);
  EXPECT(count == 4);
  char *input, *outputs[2];
  cudaLibrary_t libraries[2];
  CUDA(cudaMalloc(&input, BYTES));
  CUDA(cudaMemcpy(input, arguments().data(), BYTES, cudaMemcpyDefault));
  for (int side = 0; side < 2; side++) {
    CUDA(cudaMalloc(&outputs[side], BYTES));
    CUDA(cudaLibraryLoadFromFile(&libraries[side], files[2 + side], nullptr, nullptr, 0, nullptr, nullptr, 0));
  }
  Differences *found = shared<Differences>();
  std::ifstream calls(files[1]);
  int compared = 0, wrong = 0;
  char type;
  for (std::string name, call; calls >> name >> type && std::getline(calls, call); compared++) {
    for (int side = 0; side < 2; side++) {
      cudaKernel_t kernel;
      void *argument = &outputs[side];
      CUDA(cudaMemcpy(outputs[side], input, BYTES, cudaMemcpyDefault));
      CUDA(cudaLibraryGetKernel(&kernel, libraries[side], name.c_str()));
      CUDA(cudaLaunchKernel(kernel, THREADS / 128, 128, &argument));
      if (cudaError_t status = cudaDeviceSynchronize()) {
        std::printf("%s of %s: %s\n", call.c_str(), files[2 + side], cudaGetErrorString(status));
        return 1;
      }
    }
    *found = {0, ~0u};
    compare<<<THREADS / 128, 128>>>(outputs[0], outputs[1], type, found);
    CUDA(cudaDeviceSynchronize());
    if (found->count) {
      wrong++;
      std::printf("%s differs in %u threads:\n", call.c_str(), found->count);
      show("before", input + found->first * ROW);
      show("one", outputs[0] + found->first * ROW);
      show("other", outputs[1] + found->first * ROW);
    }
  }
  std::printf("%d calls compared on %d sets of arguments, and %d differ\n", compared, THREADS, wrong);
  return wrong || !compared;
}
