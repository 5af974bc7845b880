/* Gives every relocatable HIP object the one linked bundle. Each object registers its own kernels,
   and the first to do so loads the bundle and keeps its handle for the others.
   The plugin defines BUNDLE, BUNDLE_NAMES and HANDLE_NAMES above this text. */

#define LABEL(name) ".globl " #name "\n.hidden " #name "\n" #name ":\n"

__asm__(".pushsection .hip_fatbin,\"a\"\n"
        ".balign 4096\n"
        BUNDLE_NAMES(LABEL)
        ".incbin \"" BUNDLE "\"\n"
        ".popsection\n"
        ".pushsection .bss\n"
        ".balign 8\n"
        HANDLE_NAMES(LABEL)
        ".zero 8\n"
        ".popsection");
