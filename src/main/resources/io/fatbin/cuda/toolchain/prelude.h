// Every pass of a CUDA source includes this after clang's own headers.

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
#endif
