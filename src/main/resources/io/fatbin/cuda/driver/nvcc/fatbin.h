/* What nvcc's stubs register. The assembler reads the fatbin, so the compiler need not wait for it. */
#include "fatbinary_section.h"

#if __CUDA_MAVEN_RELOCATABLE
#define __CUDA_MAVEN_SECTION FATBIN_PRELINK_DATA_SECTION_NAME
#define __CUDA_MAVEN_WRAPPER extern "C" const __fatBinC_Wrapper_t __FATIDNAME(__NV_MODULE_ID)
#else
#define __CUDA_MAVEN_SECTION FATBIN_DATA_SECTION_NAME
#define __CUDA_MAVEN_WRAPPER static const __fatBinC_Wrapper_t __fatDeviceText
#endif

/* For the launch check: each struct that a stub passes leaves a symbol of its size. */
#define __cudaAddressOf(arg) \
  (__extension__({ static char __cuda_maven_size##arg[sizeof(arg)] __attribute__((used)); }), __cudaAddressOf(arg))

asm(".pushsection " __CUDA_MAVEN_SECTION ", \"a\"\n"
    ".align 8\n"
    "fatbinData:\n"
    ".incbin \"" __CUDA_MAVEN_FATBIN "\"\n"
    ".popsection");
extern "C" const unsigned long long fatbinData[];

__CUDA_MAVEN_WRAPPER __attribute__((aligned(8), section(FATBIN_CONTROL_SECTION_NAME))) = {
    FATBINC_MAGIC, FATBINC_VERSION, fatbinData, 0};
