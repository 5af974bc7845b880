// Under fastMath, clang approximates only sine, cosine and two logarithms; nvcc these too.
#ifdef __CLANG_GPU_APPROX_TRANSCENDENTALS__
#define __nv_expf __nv_fast_expf
#define __nv_exp10f __nv_fast_exp10f
#define __nv_log10f __nv_fast_log10f
#define __nv_powf __nv_fast_powf
#define __nv_tanf __nv_fast_tanf
#if CUDA_VERSION >= 12080 && __CUDA_ARCH__ >= 750
#define __nv_tanhf(__x) ({ float __y; asm("tanh.approx.f32 %0, %1;" : "=f"(__y) : "f"(__x)); __y; })
#endif
#endif

// The host's -ffast-math must not reach device code.
#pragma push_macro("__FAST_MATH__")
#undef __FAST_MATH__
#include_next <__clang_cuda_math.h>
#pragma pop_macro("__FAST_MATH__")
