/* Hands a device-linked fatbin, and the kernels and variables in it, to the CUDA runtime.
   The plugin defines FATBIN and NVCC_MODULES above this text. */

typedef __SIZE_TYPE__ size;
typedef void registrar(void **handle);

int atexit(void (*)(void));
void **__cudaRegisterFatBinary(const void *wrapper);
void __cudaRegisterFatBinaryEnd(void **handle);
void __cudaUnregisterFatBinary(void **handle);
void __cudaRegisterFunction(void **handle, void *stub, const char *, const char *name, int limit,
                            void *, void *, void *, void *, int *);
void __cudaRegisterVar(void **handle, void *shadow, const char *, const char *name, int external,
                       size bytes, int constant, int global);

#define HIDDEN __attribute__((visibility("hidden")))

/* The section names are those in which cuobjdump and the debuggers look. */
__asm__(".pushsection .nv_fatbin,\"a\"\n"
        ".balign 8\n"
        "__cuda_linked_fatbin:\n"
        ".incbin \"" FATBIN "\"\n"
        ".popsection");
HIDDEN extern const char __cuda_linked_fatbin[];

__attribute__((section(".nvFatBinSegment"), aligned(8)))
static struct { int magic, version; const void *fatbin, *unused; }
    wrapper = {0x466243b1, 1, __cuda_linked_fatbin, 0};

/* Clang leaves a table of what to register. The linker joins the tables of all objects and marks
   the ends. Early versions use a shorter entry and another section. */
struct entry {
  unsigned long long reserved;
  unsigned short version, language;
  unsigned flags;
  void *address;
  const char *name;
  unsigned long long bytes, data;
  void *auxiliary;
};
struct short_entry { void *address; const char *name; size bytes; unsigned flags, data; };
enum { CUDA = 2, EXTERNAL = 8, CONSTANT = 16 };

#define TABLE(type, section) \
  HIDDEN __attribute__((weak)) extern type __start_##section[], __stop_##section[];
TABLE(struct entry, llvm_offload_entries)
TABLE(struct short_entry, cuda_offloading_entries)

static void **handle;

static void add(void *address, const char *name, size bytes, unsigned flags) {
  if (flags & EXTERNAL)
    return; /* The object that defines it has an entry too. */
  if (bytes == 0)
    __cudaRegisterFunction(handle, address, name, name, -1, 0, 0, 0, 0, 0);
  else
    __cudaRegisterVar(handle, address, name, name, 0, bytes, (flags & CONSTANT) != 0, 0);
}

static void unregister(void) { __cudaUnregisterFatBinary(handle); }

/* An object from nvcc, such as the device runtime's, has no table: its constructor hands over a
   function. The runtime is told of everything at once, when the last of them has. */
#define COUNT(id) +1
enum { PARTS = 1 NVCC_MODULES(COUNT) };
static registrar *parts[PARTS];
static int arrived;

static void arrive(registrar *part) {
  parts[arrived++] = part;
  if (arrived < PARTS)
    return;
  handle = __cudaRegisterFatBinary(&wrapper);
  for (int i = 0; i < PARTS; i++)
    parts[i](handle);
  __cudaRegisterFatBinaryEnd(handle);
  atexit(unregister);
}

/* The reference to the module's wrapper draws its object out of an archive. */
#define MODULE(id) \
  extern char __fatbinwrap##id[]; \
  __attribute__((used)) static void *const keep##id = __fatbinwrap##id; \
  HIDDEN void __cudaRegisterLinkedBinary##id(registrar *part, void *a, void *b, void *c) { \
    arrive(part); \
  }
NVCC_MODULES(MODULE)

static void add_tables(void **unused) {
  for (struct entry *e = __start_llvm_offload_entries; e < __stop_llvm_offload_entries; e++)
    if (e->language == CUDA)
      add(e->address, e->name, e->bytes, e->flags);
  for (struct short_entry *e = __start_cuda_offloading_entries;
       e < __stop_cuda_offloading_entries; e++)
    add(e->address, e->name, e->bytes, e->flags);
}

/* Before the program's own constructors, which may launch kernels. */
__attribute__((constructor(101))) static void start(void) { arrive(add_tables); }
