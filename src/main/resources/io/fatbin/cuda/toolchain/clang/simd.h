// __vadd4, __vcmpeq2 and their kin, as bit operations on all lanes at once. Clang's own use PTX's
// video instructions, for which ptxas writes up to four times as much code.
template <int _Bits> struct __cuda_maven_lanes {
  static const unsigned __full = (1u << _Bits) - 1, __low = ~0u / __full, __high = __low << (_Bits - 1);

#define __CUDA_MAVEN_LANES static __host__ __device__ __forceinline__ unsigned
#define __CUDA_MAVEN_OF_TWO(__name) __CUDA_MAVEN_LANES __name(unsigned __a, unsigned __b)
  // A test leaves its answer in each lane's highest bit.
  __CUDA_MAVEN_LANES __ones(unsigned __test) { return (__test & __high) >> (_Bits - 1); }
  __CUDA_MAVEN_LANES __mask(unsigned __test) { return __ones(__test) * __full; }
  __CUDA_MAVEN_LANES __pick(unsigned __test, unsigned __a, unsigned __b) {
    return __b ^ ((__a ^ __b) & __mask(__test));
  }
  __CUDA_MAVEN_OF_TWO(__add) { return ((__a & ~__high) + (__b & ~__high)) ^ ((__a ^ __b) & __high); }
  __CUDA_MAVEN_OF_TWO(__sub) { return ((__a | __high) - (__b & ~__high)) ^ ((__a ^ ~__b) & __high); }
  __CUDA_MAVEN_OF_TWO(__haddu) { return (__a & __b) + (((__a ^ __b) & ~__low) >> 1); }
  __CUDA_MAVEN_OF_TWO(__avgu) { return (__a | __b) - (((__a ^ __b) & ~__low) >> 1); }
  __CUDA_MAVEN_OF_TWO(__ne) { return (((__a ^ __b) & ~__high) + ~__high) | (__a ^ __b); }
  __CUDA_MAVEN_OF_TWO(__ltu) { return __haddu(~__a, __b); }
  __CUDA_MAVEN_OF_TWO(__lts) { return __ltu(__a ^ __high, __b ^ __high); }
  __CUDA_MAVEN_OF_TWO(__addus) { return __add(__a, __b) | __mask(__haddu(__a, __b)); }
  __CUDA_MAVEN_OF_TWO(__subus) { return __sub(__a, __b) & ~__mask(__ltu(__a, __b)); }
  __CUDA_MAVEN_OF_TWO(__addss) {
    return __pick(~(__a ^ __b) & (__a ^ __add(__a, __b)), ~__high + __ones(__a), __add(__a, __b));
  }
  __CUDA_MAVEN_OF_TWO(__subss) {
    return __pick((__a ^ __b) & (__a ^ __sub(__a, __b)), ~__high + __ones(__a), __sub(__a, __b));
  }
  // A half is rounded away from zero.
  __CUDA_MAVEN_OF_TWO(__avgs) {
    unsigned __down = __haddu(__a ^ __high, __b ^ __high) ^ __high;
    return __down + ((__a ^ __b) & __ones(~__down));
  }
  __CUDA_MAVEN_OF_TWO(__absdiffu) {
#if __CUDA_ARCH__ < 9999 // Which is what clang says here on the host.
    if (_Bits == 8) { // The one video instruction that GPUs still have.
      asm("vabsdiff4.u32.u32.u32 %0, %0, %1, %2;" : "+r"(__a) : "r"(__b), "r"(0));
      return __a;
    }
#endif
    return __pick(__ltu(__a, __b), __b, __a) - __pick(__ltu(__a, __b), __a, __b);
  }
  __CUDA_MAVEN_OF_TWO(__sadu) {
    unsigned __each = __absdiffu(__a, __b);
    if (_Bits == 8) __each = (__each & 0xff00ff) + ((__each >> 8) & 0xff00ff);
    return (__each & 0xffff) + (__each >> 16);
  }
};

// Clang's functions call these, which libdevice had until CUDA 9.1.
#define __CUDA_MAVEN_SIMD(__name, __count, __value) \
  __CUDA_MAVEN_LANES __nv_v##__name##__count(unsigned __a, unsigned __b = 0) { \
    typedef __cuda_maven_lanes<32 / __count> _L; \
    return __value; \
  }
#define __CUDA_MAVEN_BOTH(__name, __value) __CUDA_MAVEN_SIMD(__name, 2, __value) __CUDA_MAVEN_SIMD(__name, 4, __value)
#define __CUDA_MAVEN_SAME(__name) __CUDA_MAVEN_BOTH(__name, _L::__##__name(__a, __b))
#define __CUDA_MAVEN_TEST(__name, __test) \
  __CUDA_MAVEN_BOTH(cmp##__name, _L::__mask(__test)) __CUDA_MAVEN_BOTH(set##__name, _L::__ones(__test))
#define __CUDA_MAVEN_ORDER(__sign) \
  __CUDA_MAVEN_TEST(lt##__sign, _L::__lt##__sign(__a, __b)) \
  __CUDA_MAVEN_TEST(gt##__sign, _L::__lt##__sign(__b, __a)) \
  __CUDA_MAVEN_TEST(ge##__sign, ~_L::__lt##__sign(__a, __b)) \
  __CUDA_MAVEN_TEST(le##__sign, ~_L::__lt##__sign(__b, __a)) \
  __CUDA_MAVEN_BOTH(min##__sign, _L::__pick(_L::__lt##__sign(__a, __b), __a, __b)) \
  __CUDA_MAVEN_BOTH(max##__sign, _L::__pick(_L::__lt##__sign(__a, __b), __b, __a))

__CUDA_MAVEN_SAME(add) __CUDA_MAVEN_SAME(addss) __CUDA_MAVEN_SAME(addus)
__CUDA_MAVEN_SAME(sub) __CUDA_MAVEN_SAME(subss) __CUDA_MAVEN_SAME(subus)
__CUDA_MAVEN_SAME(avgs) __CUDA_MAVEN_SAME(avgu) __CUDA_MAVEN_SAME(haddu)
__CUDA_MAVEN_SAME(absdiffu) __CUDA_MAVEN_SAME(sadu)
__CUDA_MAVEN_BOTH(absdiffs, _L::__absdiffu(__a ^ _L::__high, __b ^ _L::__high))
__CUDA_MAVEN_BOTH(sads, _L::__sadu(__a ^ _L::__high, __b ^ _L::__high))
__CUDA_MAVEN_BOTH(neg, _L::__sub(0, __a))
__CUDA_MAVEN_BOTH(negss, _L::__subss(0, __a))
__CUDA_MAVEN_BOTH(abs, _L::__absdiffu(__a ^ _L::__high, _L::__high))
__CUDA_MAVEN_BOTH(absss, _L::__pick(__a, _L::__subss(0, __a), __a))
__CUDA_MAVEN_TEST(ne, _L::__ne(__a, __b))
__CUDA_MAVEN_TEST(eq, ~_L::__ne(__a, __b))
__CUDA_MAVEN_ORDER(s) __CUDA_MAVEN_ORDER(u)
