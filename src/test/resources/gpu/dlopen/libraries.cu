// Loads libraries that have kernels and variables of the same names, unloads them, and does it again.
#include <dlfcn.h>
#include <initializer_list>
#include "check.h"

int main(int count, char **files) {
  needGpu();
  EXPECT(count > 2);
  int *out = shared<int>();
  for (int scope : {RTLD_LOCAL, RTLD_GLOBAL}) {
    void *libraries[9];
    for (int i = 1; i < count; i++) EXPECT(libraries[i] = dlopen(files[i], RTLD_NOW | scope));
    for (int call = 1; call <= 2; call++)
      for (int i = 1; i < count; i++) {
        EXPECT(((int (*)(int *))dlsym(libraries[i], "ask"))(out) == 0);
        EXPECT(*out % 100 == i && (scope == RTLD_GLOBAL || *out / 100 == call));
      }
    for (int i = 1; i < count; i++) EXPECT(dlclose(libraries[i]) == 0);
  }
}
