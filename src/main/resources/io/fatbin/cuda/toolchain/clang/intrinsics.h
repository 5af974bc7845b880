// Hides those of clang's intrinsics that the optimizer may drop or merge, and takes the toolkit's.
#define __ldg __cuda_maven_hidden_ldg
#define __ldca __cuda_maven_hidden_ldca
#define __ldlu __cuda_maven_hidden_ldlu
#define __stwb __cuda_maven_hidden_stwb
#define __stcg __cuda_maven_hidden_stcg
#define __stcs __cuda_maven_hidden_stcs
#define __ldcg __cuda_maven_hidden_ldcg
#define __ldcs __cuda_maven_hidden_ldcs
#define __ldcv __cuda_maven_hidden_ldcv
#define __stwt __cuda_maven_hidden_stwt
#define __funnelshift_l __cuda_maven_hidden_funnelshift_l
#define __funnelshift_lc __cuda_maven_hidden_funnelshift_lc
#define __funnelshift_r __cuda_maven_hidden_funnelshift_r
#define __funnelshift_rc __cuda_maven_hidden_funnelshift_rc
#define atomicAdd __cuda_maven_hidden_atomicAdd
#define atomicAdd_block __cuda_maven_hidden_atomicAdd_block
#define atomicAdd_system __cuda_maven_hidden_atomicAdd_system
#include_next <__clang_cuda_intrinsics.h>
#undef __ldg
#undef __ldca
#undef __ldlu
#undef __stwb
#undef __stcg
#undef __stcs
#undef __ldcg
#undef __ldcs
#undef __ldcv
#undef __stwt
#undef __funnelshift_l
#undef __funnelshift_lc
#undef __funnelshift_r
#undef __funnelshift_rc
#undef atomicAdd
#undef atomicAdd_block
#undef atomicAdd_system

#undef __SM_32_INTRINSICS_HPP__
#include <sm_32_intrinsics.hpp>

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
// Clang has only the unsigned one.
__device__ inline int __reduce_add_sync(unsigned __mask, int __value) {
  return (int)__reduce_add_sync(__mask, (unsigned)__value);
}
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define __CUDA_MAVEN_VECTOR_ATOMICS(__name, __scope) \
  __device__ inline float2 __name(float2 *__p, float2 __v) { \
    asm volatile("atom" __scope ".add.v2.f32 {%0, %1}, [%2], {%0, %1};" \
                 : "+f"(__v.x), "+f"(__v.y) : "l"(__p) : "memory"); \
    return __v; \
  } \
  __device__ inline float4 __name(float4 *__p, float4 __v) { \
    asm volatile("atom" __scope ".add.v4.f32 {%0, %1, %2, %3}, [%4], {%0, %1, %2, %3};" \
                 : "+f"(__v.x), "+f"(__v.y), "+f"(__v.z), "+f"(__v.w) : "l"(__p) : "memory"); \
    return __v; \
  }
__CUDA_MAVEN_VECTOR_ATOMICS(atomicAdd, "")
__CUDA_MAVEN_VECTOR_ATOMICS(atomicAdd_block, ".cta")
__CUDA_MAVEN_VECTOR_ATOMICS(atomicAdd_system, ".sys")

// Cooperative groups look for this where they do not find nvcc.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE
#endif
