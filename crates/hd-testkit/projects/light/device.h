// The light form's device does the arithmetic itself.
#pragma once
#include "module.h"
#include "program.h"

static inline void listDevices(void) {
  puts("- API: Vulkan\n  Description: sample arithmetic\n  Driver: sample");
}

static inline void dispatch(const void *Object, size_t Size, int *Buffer) {
  const int *Words = Object;
  int Operand = Words[OperandWord];
  for (int *Value = Buffer; Value < Buffer + Lanes; ++Value)
    switch (Words[InstructionWord] & 0xffff) {
    case IAdd: *Value += Operand; break;
    case ISub: *Value -= Operand; break;
    case IMul: *Value *= Operand; break;
    case SDiv: *Value /= Operand; break;
    default: fail("gpu-exec: error: Failed to create shader module.");
    }
}
