// Every pass of a CUDA source includes this after clang's own headers.

// Nvcc has new and delete in device code without this header.
#include <new>

// Clang would ignore __managed__ and leave a plain device variable.
#undef __managed__
#define __managed__ _Pragma("GCC error \"clang does not support __managed__ variables\"")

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

// Loads and stores with a cache hint. The empty pack makes these lose against any other overload.
namespace __cuda_maven {
template <class _T> struct __same { typedef _T __type; };
template <int> struct __size {};
}

#define __CUDA_MAVEN_LOAD(__hint, __bytes, __type, __width, __register) \
  __device__ inline void __load_##__hint(const void *__from, void *__to, __size<__bytes>) { \
    __type __v; \
    asm volatile("ld.global." #__hint "." __width " %0, [%1];" : "=" __register(__v) : "l"(__from)); \
    __builtin_memcpy(__to, &__v, __bytes); \
  }
#define __CUDA_MAVEN_STORE(__hint, __bytes, __type, __width, __register) \
  __device__ inline void __store_##__hint(void *__to, const void *__from, __size<__bytes>) { \
    __type __v = 0; \
    __builtin_memcpy(&__v, __from, __bytes); \
    asm volatile("st.global." #__hint "." __width " [%0], %1;" ::"l"(__to), __register(__v) : "memory"); \
  }
#define __CUDA_MAVEN_SIZES(__access, __hint) \
  __access(__hint, 1, unsigned, "u8", "r") __access(__hint, 2, unsigned short, "u16", "h") \
  __access(__hint, 4, unsigned, "u32", "r") __access(__hint, 8, unsigned long long, "u64", "l")
#define __CUDA_MAVEN_LOADS(__hint) \
  namespace __cuda_maven { \
  __CUDA_MAVEN_SIZES(__CUDA_MAVEN_LOAD, __hint) \
  __device__ inline void __load_##__hint(const void *__from, void *__to, __size<16>) { \
    unsigned long long __v[2]; \
    asm volatile("ld.global." #__hint ".v2.u64 {%0, %1}, [%2];" : "=l"(__v[0]), "=l"(__v[1]) : "l"(__from)); \
    __builtin_memcpy(__to, __v, 16); \
  } \
  } \
  template <class _T, class... _None> __device__ inline _T __ld##__hint(const _T *__from, _None...) { \
    _T __v; \
    __cuda_maven::__load_##__hint(__from, &__v, __cuda_maven::__size<sizeof(_T)>()); \
    return __v; \
  }
#define __CUDA_MAVEN_STORES(__hint) \
  namespace __cuda_maven { \
  __CUDA_MAVEN_SIZES(__CUDA_MAVEN_STORE, __hint) \
  __device__ inline void __store_##__hint(void *__to, const void *__from, __size<16>) { \
    unsigned long long __v[2]; \
    __builtin_memcpy(__v, __from, 16); \
    asm volatile("st.global." #__hint ".v2.u64 [%0], {%1, %2};" ::"l"(__to), "l"(__v[0]), "l"(__v[1]) : "memory"); \
  } \
  } \
  template <class _T, class... _None> \
  __device__ inline void __st##__hint(_T *__to, typename __cuda_maven::__same<_T>::__type __v, _None...) { \
    __cuda_maven::__store_##__hint(__to, &__v, __cuda_maven::__size<sizeof(_T)>()); \
  }
__CUDA_MAVEN_LOADS(ca) __CUDA_MAVEN_LOADS(cg) __CUDA_MAVEN_LOADS(cs) __CUDA_MAVEN_LOADS(lu) __CUDA_MAVEN_LOADS(cv)
__CUDA_MAVEN_STORES(wb) __CUDA_MAVEN_STORES(cg) __CUDA_MAVEN_STORES(cs) __CUDA_MAVEN_STORES(wt)
#endif

// Clang declares these for the device, and defines them nowhere.
static __device__ inline double nan(const char *) { return __builtin_nan(""); }
static __device__ inline float nanf(const char *) { return __builtin_nanf(""); }

#ifdef __CUDA_ARCH__
// An abstract class's table of virtual functions refers to this.
__device__ inline void __cuda_maven_pure_virtual() asm("__cxa_pure_virtual");
__device__ inline void __cuda_maven_pure_virtual() { __builtin_trap(); }
#endif
