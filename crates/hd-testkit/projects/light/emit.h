#pragma once
#include "module.h"
#include "program.h"

static inline int emit(const char *Source, char Operator, int Operand,
                       const char *Output) {
  // Any other operator makes a module that is invalid, as a real back end can.
  int Code = Operator == '+'   ? IAdd
             : Operator == '-' ? ISub
             : Operator == '*' ? IMul
             : Operator == '/' ? SDiv
                               : FAdd;
  int Words[] = {
      0x07230203, 0x10000, 0, 8, 0,     // the header
      0x20011, 1, 0x3000e, 0, 1,        // a shader, with logical addresses
      0x5000f, 5, 1, 0x6e69616d, 0,     // whose entry point is "main"
      0x60010, 1, 17, Lanes, 1, 1,      // on one thread for each lane
      0x20013, 2, 0x30021, 3, 2,        // void, and a function's type
      0x40015, 4, 32, 1,                // int
      0x4002b, 4, 5, Operand,           // a constant
      0x50036, 2, 1, 0, 3, 0x200f8, 6,  // the function starts
      0x50000 | Code, 4, 7, 5, 5,       // its one instruction
      0x100fd, 0x10038};                // it ends
  return !fwrite(Words, sizeof Words, 1, openFile(Output, "wb"));
}
