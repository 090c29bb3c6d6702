// The light form's object file: SPIR-V's magic number and one instruction.
#pragma once
#include "program.h"

static inline int emit(const char *Source, char Operator, int Operand,
                       const char *Output) {
  int Words[] = {0x07230203, Operator, Operand};
  return !fwrite(Words, sizeof Words, 1, openFile(Output, "wb"));
}
