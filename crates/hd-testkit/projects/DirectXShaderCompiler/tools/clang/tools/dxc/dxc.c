#include "compiler.h"
#include "spirv.h"

int main(int Argc, char **Argv) {
  for (int I = 1; I < Argc; ++I)
    if (!HAS_SPIRV && !strcmp(Argv[I], "-spirv"))
      fail("dxc failed : SPIR-V CodeGen not available.");
  return compile("dxc", "fatal error: generated SPIR-V is invalid: %s", Argv);
}
