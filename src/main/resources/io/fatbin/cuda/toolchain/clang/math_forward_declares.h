// Keeps clang's pow(float, int) out of sight; the wrapper of __clang_cuda_cmath.h says why.
#define pow __cuda_maven_hidden_pow
#include_next <__clang_cuda_math_forward_declares.h>
#undef pow

static __inline__ __attribute__((always_inline, device)) float pow(float, float);
static __inline__ __attribute__((always_inline, device)) double pow(double, double);
namespace std { using ::pow; }
