/* Stands in for the CUDA runtime's registration, through the linker's --wrap. It saves each fatbin
   as N.fatbin, prints "N NAME" for each kernel and variable, and ends before main. With
   WHOLE_RUNTIME it is the runtime library itself, for processors that have none here. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct wrapper { int magic, version; const struct fatbin *fatbin; };
struct fatbin { uint32_t magic; uint16_t version, header_size; uint64_t size; };

static long count, ended;

void **__wrap___cudaRegisterFatBinary(const struct wrapper *wrapper) {
  char name[32];
  if (wrapper->magic != 0x466243b1 || wrapper->fatbin->magic != 0xba55ed50) abort();
  snprintf(name, sizeof name, "%ld.fatbin", ++count);
  FILE *file = fopen(name, "wb");
  fwrite(wrapper->fatbin, 1, wrapper->fatbin->header_size + wrapper->fatbin->size, file);
  fclose(file);
  return (void **)count;
}

void __wrap___cudaRegisterFunction(void **handle, void *stub, char *unused, const char *name) {
  if (!stub || (long)handle <= ended) abort();
  printf("%ld kernel %s\n", (long)handle, name);
}

void __wrap___cudaRegisterVar(void **handle, void *shadow, char *unused, const char *name,
                              int external, size_t size) {
  if (!shadow || !size || (long)handle <= ended) abort();
  printf("%ld variable %s\n", (long)handle, name);
}

void __wrap___cudaRegisterManagedVar(void **handle, void **shadow, char *unused, const char *name) {
  if (!shadow || (long)handle <= ended) abort();
  printf("%ld managed %s\n", (long)handle, name);
}

void __wrap___cudaRegisterFatBinaryEnd(void **handle) { ended = (long)handle; }
void __wrap___cudaUnregisterFatBinary(void **handle) {}
int __wrap_main(void) { return ended != count; }

#ifdef WHOLE_RUNTIME
#define ALIAS(name) void name(void) __attribute__((alias("__wrap_" #name)));
#define ABSENT(name) void name(void) { abort(); }
#pragma GCC diagnostic ignored "-Wattribute-alias"
ALIAS(__cudaRegisterFatBinary) ALIAS(__cudaRegisterFunction) ALIAS(__cudaRegisterVar)
ALIAS(__cudaRegisterFatBinaryEnd) ALIAS(__cudaUnregisterFatBinary)
ABSENT(__cudaPopCallConfiguration) ABSENT(cudaLaunchKernel) ABSENT(__cudaLaunchKernel)
ABSENT(__cudaGetKernel) ABSENT(__cudaInitModule)
#endif
