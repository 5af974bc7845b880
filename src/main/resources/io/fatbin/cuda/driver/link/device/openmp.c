/* Hands the linked device images, and the table of target regions, to libomptarget.
   The plugin defines IMAGES above this text. */

#define HIDDEN __attribute__((visibility("hidden")))

#define HOLD(arch, file) \
  __asm__(".pushsection .omp_images,\"a\"\n.balign 8\n" \
          "__omp_start_" #arch ":\n.incbin \"" file "\"\n__omp_end_" #arch ":\n.popsection"); \
  HIDDEN extern char __omp_start_##arch[], __omp_end_##arch[];
IMAGES(HOLD)

/* The linker joins the tables of all objects and marks the ends. Their section was renamed. */
#if __clang_major__ < 21
#define TABLE(end) end##omp_offloading_entries
#else
#define TABLE(end) end##llvm_offload_entries
#endif
HIDDEN __attribute__((weak)) extern char TABLE(__start_)[], TABLE(__stop_)[];

#define IMAGE(arch, file) {__omp_start_##arch, __omp_end_##arch, TABLE(__start_), TABLE(__stop_)},
static struct image { char *start, *end, *first_entry, *end_of_entries; } images[] = {IMAGES(IMAGE)};

static struct { int count; struct image *images; char *first_entry, *end_of_entries; }
    all = {sizeof images / sizeof *images, images, TABLE(__start_), TABLE(__stop_)};

int atexit(void (*)(void));
void __tgt_register_lib(void *);
void __tgt_unregister_lib(void *);

static void stop(void) { __tgt_unregister_lib(&all); }

/* Before the program's own constructors, which may have target regions. */
__attribute__((constructor(101))) static void start(void) {
  __tgt_register_lib(&all);
  atexit(stop);
}
