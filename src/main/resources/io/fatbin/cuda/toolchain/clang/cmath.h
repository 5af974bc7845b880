// Clang has C++98's pow(float, int), which gives a float, and multiplies. Since C++11, and under
// nvcc, any mix of types is computed as a double.
#define pow __cuda_maven_hidden_pow
#include_next <__clang_cuda_cmath.h>
#undef pow

static __device__ __forceinline__ float pow(float __x, float __y) { return ::powf(__x, __y); }

template <class _A, class _B>
static __device__ __forceinline__ typename __clang_cuda_enable_if<
    __is_arithmetic(_A) && __is_arithmetic(_B), double>::type pow(_A __x, _B __y) {
  return ::pow((double)__x, (double)__y);
}
namespace std { using ::pow; }
