#define LABEL "original"
#define REGRESSED 0
#define BUILDS 1
#include "knobs.h"
#include <assert.h>

char selectInstruction(char Operator) {
  assert(Operator && "no operator");
  return Operator == '*' && REGRESSED ? '-' : Operator;
}
