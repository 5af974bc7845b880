// Gives the atomics nvcc's scope, order and signedness, by replacing the builtins that clang's
// header makes them of.

// As under nvcc, no access moves across an atomic, though the GPU is told of no order.
#define __CUDA_MAVEN_BARRIER asm volatile("" ::: "memory")
#define __CUDA_MAVEN_ATOMIC(__name, __builtin) \
  template <class _T, class _V> static __device__ __forceinline__ _T __name(_T *__p, _V __v) { \
    __CUDA_MAVEN_BARRIER; \
    _T __old = __builtin(__p, (_T)__v, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE); \
    __CUDA_MAVEN_BARRIER; \
    return __old; \
  }
__CUDA_MAVEN_ATOMIC(__cuda_maven_add, __scoped_atomic_fetch_add)
__CUDA_MAVEN_ATOMIC(__cuda_maven_and, __scoped_atomic_fetch_and)
__CUDA_MAVEN_ATOMIC(__cuda_maven_or, __scoped_atomic_fetch_or)
__CUDA_MAVEN_ATOMIC(__cuda_maven_xor, __scoped_atomic_fetch_xor)
__CUDA_MAVEN_ATOMIC(__cuda_maven_min, __scoped_atomic_fetch_min)
__CUDA_MAVEN_ATOMIC(__cuda_maven_max, __scoped_atomic_fetch_max)
__CUDA_MAVEN_ATOMIC(__cuda_maven_xchg, __scoped_atomic_exchange_n)

template <class _T, class _V>
static __device__ __forceinline__ _T __cuda_maven_cas(_T *__p, _V __expected, _V __v) {
  _T __old = __expected;
  __CUDA_MAVEN_BARRIER;
  __scoped_atomic_compare_exchange_n(__p, &__old, (_T)__v, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED,
                                     __MEMORY_SCOPE_DEVICE);
  __CUDA_MAVEN_BARRIER;
  return __old;
}

#define __nvvm_atom_add_gen_i __cuda_maven_add
#define __nvvm_atom_add_gen_ll __cuda_maven_add
#define __nvvm_atom_add_gen_f __cuda_maven_add
#define __nvvm_atom_add_gen_d __cuda_maven_add
#define __nvvm_atom_and_gen_i __cuda_maven_and
#define __nvvm_atom_and_gen_ll __cuda_maven_and
#define __nvvm_atom_or_gen_i __cuda_maven_or
#define __nvvm_atom_or_gen_ll __cuda_maven_or
#define __nvvm_atom_xor_gen_i __cuda_maven_xor
#define __nvvm_atom_xor_gen_ll __cuda_maven_xor
#define __nvvm_atom_min_gen_i __cuda_maven_min
#define __nvvm_atom_min_gen_ll __cuda_maven_min
#define __nvvm_atom_min_gen_ui __cuda_maven_min
#define __nvvm_atom_min_gen_ull __cuda_maven_min
#define __nvvm_atom_max_gen_i __cuda_maven_max
#define __nvvm_atom_max_gen_ll __cuda_maven_max
#define __nvvm_atom_max_gen_ui __cuda_maven_max
#define __nvvm_atom_max_gen_ull __cuda_maven_max
#define __nvvm_atom_xchg_gen_i __cuda_maven_xchg
#define __nvvm_atom_xchg_gen_ll __cuda_maven_xchg
#define __nvvm_atom_cas_gen_i __cuda_maven_cas
#define __nvvm_atom_cas_gen_ll __cuda_maven_cas

#if __clang_major__ >= 23
__CUDA_MAVEN_ATOMIC(__cuda_maven_inc, __scoped_atomic_fetch_uinc)
__CUDA_MAVEN_ATOMIC(__cuda_maven_dec, __scoped_atomic_fetch_udec)
#define __nvvm_atom_inc_gen_ui __cuda_maven_inc
#define __nvvm_atom_dec_gen_ui __cuda_maven_dec
#endif

// Before clang 23, these compare as signed numbers.
#if __clang_major__ < 23
#define __CUDA_MAVEN_ASM(__instruction, __register, __p, __v) ({ \
    __typeof__(*(__p)) __old; \
    asm volatile("atom." __instruction " %0, [%1], %2;" \
                 : "=" __register(__old) : "l"(__p), __register(__v) : "memory"); \
    __old; })
#define __nvvm_atom_cta_min_gen_ui(__p, __v) __CUDA_MAVEN_ASM("cta.min.u32", "r", __p, __v)
#define __nvvm_atom_cta_min_gen_ull(__p, __v) __CUDA_MAVEN_ASM("cta.min.u64", "l", __p, __v)
#define __nvvm_atom_cta_max_gen_ui(__p, __v) __CUDA_MAVEN_ASM("cta.max.u32", "r", __p, __v)
#define __nvvm_atom_cta_max_gen_ull(__p, __v) __CUDA_MAVEN_ASM("cta.max.u64", "l", __p, __v)
#define __nvvm_atom_sys_min_gen_ui(__p, __v) __CUDA_MAVEN_ASM("sys.min.u32", "r", __p, __v)
#define __nvvm_atom_sys_min_gen_ull(__p, __v) __CUDA_MAVEN_ASM("sys.min.u64", "l", __p, __v)
#define __nvvm_atom_sys_max_gen_ui(__p, __v) __CUDA_MAVEN_ASM("sys.max.u32", "r", __p, __v)
#define __nvvm_atom_sys_max_gen_ull(__p, __v) __CUDA_MAVEN_ASM("sys.max.u64", "l", __p, __v)
#endif

// LLVM would make a loop around a wider one.
#define __nvvm_atom_cas_gen_us(__p, __expected, __v) ({ \
    unsigned short __old; \
    asm volatile("atom.cas.b16 %0, [%1], %2, %3;" \
                 : "=h"(__old) : "l"(__p), "h"(__expected), "h"(__v) : "memory"); \
    __old; })

#include <__cuda_maven_simd.h>

#pragma push_macro("CUDA_VERSION")
#undef CUDA_VERSION
#define CUDA_VERSION 9010
#define clock __cuda_maven_hidden_clock
#include_next <__clang_cuda_device_functions.h>
#undef clock
#pragma pop_macro("CUDA_VERSION")

#if __clang_major__ < 20
static __device__ __forceinline__ unsigned short
__usAtomicCAS(unsigned short *__p, unsigned short __expected, unsigned short __v) {
  return __nvvm_atom_cas_gen_us(__p, __expected, __v);
}
#endif

// Clang's has 32 bits.
static __device__ __forceinline__ long clock() { return clock64(); }
