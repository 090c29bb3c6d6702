#define LABEL "original"
#define REGRESSED 0
#define BUILDS 1
#include "device.h"
#include "knobs.h"
#include <assert.h>

void executeProgram(const char *ObjectPath, int *Buffer) {
  size_t Size;
  const char *Object = readFile(ObjectPath, &Size);
  assert(Size && "empty shader");
  dispatch(Object, Size, Buffer);
  for (int Lane = 0; REGRESSED && Lane < Lanes; ++Lane)
    Buffer[Lane] = (signed char)Buffer[Lane];
}
