/* Hands a device-linked fatbin, and the kernels and variables in it, to the CUDA runtime.
   The plugin defines the macros in capitals that this text uses and does not define. */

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
        ".popsection\n"
        ".pushsection __nv_relfatbin,\"a\"\n"
        ".balign 8\n"
        "__cuda_relocatable_fatbins:\n"
        ".incbin \"" RELOCATABLE_FATBINS "\"\n"
        "__cuda_relocatable_end:\n"
        ".popsection");
HIDDEN extern const char __cuda_linked_fatbin[], __cuda_relocatable_fatbins[], __cuda_relocatable_end[];

/* The build record is written from the binary, and must not promise PTX that it lacks. */
#if LACKS_PTX
__asm__(".pushsection .cuda.lacks_ptx,\"\"\n.byte 0\n.popsection");
#endif

struct fatbin { unsigned magic; unsigned short version, header_bytes; unsigned long long bytes; };
struct wrapper { int magic, version; const void *fatbin, **relocatable; };

/* As with nvcc, version 2 also lists each source's relocatable fatbin. On a GPU for which there
   is no machine code, the driver compiles their PTX and links it. */
#define COUNT(id) +1
static const void *relocatable[OWN_FATBINS NVCC_MODULES(COUNT) + 1];
__attribute__((section(".nvFatBinSegment"), aligned(8)))
static struct wrapper wrapper = {0x466243b1, 1 + WHOLE, __cuda_linked_fatbin, WHOLE ? relocatable : 0};

/* Clang leaves a table of what to register. The linker joins the tables of all objects and marks
   the ends. Clang 19 has a shorter entry, and 19 and 20 another section. */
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

/* A table that only an archive's members have may be absent. The link must not lose another. */
#define DECLARE_TABLE(section, optional) \
  HIDDEN __attribute__((optional)) extern char __start_##section[], __stop_##section[];
TABLES(DECLARE_TABLE)

/* With --gc-sections, lld keeps only the entries to which something refers. */
#define KEEP(entry) ".weak \"" entry "\"\n.quad \"" entry "\"\n"
__asm__(".pushsection .data.rel.ro,\"aw\"\n.balign 8\n__cuda_entries:\n" ENTRIES(KEEP) ".quad 0\n.popsection");
HIDDEN extern void *const volatile __cuda_entries;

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
enum { PARTS = 1 NVCC_MODULES(COUNT) };
static registrar *parts[PARTS];
static int arrived, listed;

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
  extern const struct wrapper __fatbinwrap##id; \
  HIDDEN void __cudaRegisterLinkedBinary##id(registrar *part, void *a, void *b, void *c) { \
    relocatable[listed++] = __fatbinwrap##id.fatbin; \
    arrive(part); \
  }
NVCC_MODULES(MODULE)

/* A long entry begins with zero, and a short one with an address. */
static void add_table(const char *at, const char *end) {
  while (at < end) {
    const struct entry *e = (const struct entry *)at;
    const struct short_entry *s = (const struct short_entry *)at;
    if (e->reserved)
      add(s->address, s->name, s->bytes, s->flags);
    else if (e->language == CUDA)
      add(e->address, e->name, e->bytes, e->flags);
    at += e->reserved ? sizeof *s : sizeof *e;
  }
}

#define ADD_TABLE(section, optional) add_table(__start_##section, __stop_##section);
static void add_tables(void **unused) { TABLES(ADD_TABLE) }

/* After the runtime's constructor, and before the program's, which may launch kernels. */
__attribute__((constructor(65534))) static void start(void) {
  void *kept = __cuda_entries;
  for (const char *at = __cuda_relocatable_fatbins; at < __cuda_relocatable_end;) {
    const struct fatbin *fatbin = (const struct fatbin *)at;
    relocatable[listed++] = fatbin;
    at += (fatbin->header_bytes + fatbin->bytes + 7) & ~7ull;
  }
  arrive(add_tables);
}
