// Loads and unloads the libraries that it is given in turn, so that they share an address.
#include "common.h"
#include <dlfcn.h>

int main(int argc, char **argv) {
  for (int round = 0; round < 300; round++) {
    void *library = dlopen(argv[1 + round % (argc - 1)], RTLD_NOW);
    CHECK(library);
    ((void (*)(int))dlsym(library, "spin"))(300000);
    CHECK(dlclose(library) == 0);
  }
}
