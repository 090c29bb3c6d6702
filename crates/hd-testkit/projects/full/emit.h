// The full form hands the shader, as its back end left it, to the real Clang.
#pragma once
#include "program.h"

static inline int emit(const char *Source, char Operator, int Operand,
                       const char *Output) {
  char Lowered[4096];
  snprintf(Lowered, sizeof Lowered, "%s.hlsl", Output);
  FILE *File = openFile(Lowered, "w");
  // Debian's Clang comes without the headers that would declare these.
  fputs("typedef unsigned uint; typedef vector<uint, 3> uint3;", File);
  fputs(Source, File);
  fclose(File);
  // conda-forge's has a configuration file with options for C.
  execl(REAL_TOOLS "/clang", REAL_TOOLS "/clang", "--driver-mode=dxc",
        "--no-default-config", "-T", "cs_6_0", "-spirv",
        "-fspv-target-env=vulkan1.3", "-hlsl-no-stdinc", "-Fo", Output, Lowered,
        NULL);
  fail("error: cannot run " REAL_TOOLS "/clang");
}
