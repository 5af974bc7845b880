/* Stands in for the CUDA runtime's registration, through the linker's --wrap. It saves each fatbin
   as N.fatbin, and those that the driver would link as N.relocatable. It
   prints "N NAME" for each kernel and variable, and ends before main. With
   WHOLE_RUNTIME it is the runtime library itself, for processors that have none here. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct wrapper { int magic, version; const struct fatbin *fatbin, **relocatable; };
struct fatbin { uint32_t magic; uint16_t version, header_size; uint64_t size; };

static long count, ended;

static void save(const struct fatbin *fatbin, const char *extension, const char *mode) {
  char name[32];
  if (fatbin->magic != 0xba55ed50) abort();
  snprintf(name, sizeof name, "%ld.%s", count, extension);
  FILE *file = fopen(name, mode);
  fwrite(fatbin, 1, fatbin->header_size + fatbin->size, file);
  fclose(file);
}

void **__wrap___cudaRegisterFatBinary(const struct wrapper *wrapper) {
  if (wrapper->magic != 0x466243b1) abort();
  count++;
  save(wrapper->fatbin, "fatbin", "wb");
  for (int i = 0; wrapper->version == 2 && wrapper->relocatable[i]; i++)
    save(wrapper->relocatable[i], "relocatable", "ab");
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
