#include "compiler.h"

int main(int Argc, char **Argv) {
  return compile("clang",
                 "error: line 21: %s\nclang-dxc: error: spirv-val command "
                 "failed with exit code 1 (use -v to see invocation)",
                 Argv);
}
