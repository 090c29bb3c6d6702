// The light form's device does the arithmetic itself.
#pragma once
#include "program.h"

static inline void listDevices(void) {
  puts("- API: Vulkan\n  Description: sample arithmetic\n  Driver: sample");
}

static inline void dispatch(const void *Object, size_t Size, int *Buffer) {
  const int *Words = Object;
  int Operand = Words[2];
  for (int *Value = Buffer; Value < Buffer + Lanes; ++Value)
    switch (Words[1]) {
    case '+': *Value += Operand; break;
    case '-': *Value -= Operand; break;
    case '*': *Value *= Operand; break;
    case '/': *Value /= Operand; break;
    default: fail("gpu-exec: error: Failed to create shader module.");
    }
}
