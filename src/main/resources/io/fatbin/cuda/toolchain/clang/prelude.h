// Every pass of a CUDA source includes this after clang's own headers.

// Nvcc includes these unasked.
#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

// The toolkit would include these for this macro, too early for clang's <new>.
#ifdef __CUDA_MAVEN_EXTENDED_LAMBDA
#define __CUDACC_EXTENDED_LAMBDA__ 1
#include <functional>
#include <utility>
#endif

// A device's pass has the host's _OPENMP, but not the pragmas that the header then uses.
// The tests are apart because clang counts a file that __has_include finds as read.
#if defined(__CUDA_ARCH__) && defined(_OPENMP)
#if __has_include(<omp.h>)
#pragma push_macro("_OPENMP")
#undef _OPENMP
#include <omp.h>
#pragma pop_macro("_OPENMP")
#endif
#endif

// The launches that clang generates follow a flag, which the plugin sets if it sees this macro.
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(__CUDA_MAVEN_PER_THREAD)
#error CUDA_API_PER_THREAD_DEFAULT_STREAM needs nvcc: clang must find it among the defines
#endif

// Only the launch check compiles for this interface, whose stubs tell each parameter's size.
#ifdef __CUDA_MAVEN_OLD_LAUNCHES
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, void * = 0);
#endif

// Before sm_90, clang drops a third launch bound. An attribute that does nothing to a kernel then
// shows in the IR that later archs need a front end of their own.
#undef __launch_bounds__
#define __CUDA_MAVEN_IF_SECOND(first, ...) __VA_OPT__(, no_profile_instrument_function)
#define __CUDA_MAVEN_IF_THIRD(first, ...) __VA_OPT__(__CUDA_MAVEN_IF_SECOND(__VA_ARGS__))
#define __launch_bounds__(...) \
  __attribute__((launch_bounds(__VA_ARGS__) __CUDA_MAVEN_IF_THIRD(__VA_ARGS__, )))

// Nvcc has min and max in host code too. As templates of two types these lose against std::min
// and against any that a source defines for itself.
#if __cplusplus >= 201103L
namespace __cuda_maven {
template <class _T, bool = __is_integral(_T), bool = __is_floating_point(_T)> struct __number {};
template <class _T> struct __number<_T, true, false> { typedef _T __type; };
template <class _T> struct __number<_T, false, true> { typedef _T __type; };
}

// As with fmin and fmax, a NaN loses against a number.
template <class _A, class _B>
inline auto min(_A __a, _B __b) -> typename __cuda_maven::__number<decltype(__a + __b)>::__type {
  decltype(__a + __b) __x = __a, __y = __b;
  return __y < __x || __x != __x ? __y : __x;
}

template <class _A, class _B>
inline auto max(_A __a, _B __b) -> typename __cuda_maven::__number<decltype(__a + __b)>::__type {
  decltype(__a + __b) __x = __a, __y = __b;
  return __y > __x || __x != __x ? __y : __x;
}

// These win against std::min and std::max, which would keep a NaN.
template <int = 0> inline float min(float __a, float __b) { return __builtin_fminf(__a, __b); }
template <int = 0> inline float max(float __a, float __b) { return __builtin_fmaxf(__a, __b); }
template <int = 0> inline double min(double __a, double __b) { return __builtin_fmin(__a, __b); }
template <int = 0> inline double max(double __a, double __b) { return __builtin_fmax(__a, __b); }
#endif

// Clang declares these for the device, and defines them nowhere.
static __device__ inline double nan(const char *) { return __builtin_nan(""); }
static __device__ inline float nanf(const char *) { return __builtin_nanf(""); }

#ifdef __CUDA_ARCH__
// An abstract class's table of virtual functions refers to this.
__device__ inline void __cuda_maven_pure_virtual() asm("__cxa_pure_virtual");
__device__ inline void __cuda_maven_pure_virtual() { __builtin_trap(); }
#endif

