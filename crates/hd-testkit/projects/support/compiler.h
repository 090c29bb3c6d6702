// A compiler for shaders whose one statement is `Buf[GI] = Buf[GI] + 3;`, with
// any operator and number.
#pragma once
#include "emit.h"

// The operator that the back end emits for the source's, or 0 if it has none.
char selectInstruction(char Operator);

static inline _Noreturn void diagnose(const char *Path, const char *Source,
                                      const char *At, const char *Message) {
  int Line = 1, Column = 1;
  for (; Source < At; ++Source, ++Column)
    if (*Source == '\n')
      ++Line, Column = 0;
  fail("%s:%d:%d: error: %s\n1 error generated.", Path, Line, Column, Message);
}

// `Invalid` is how this compiler words its validator's verdict.
static inline int compile(const char *Tool, const char *Invalid, char **Argv) {
  const char *Input = NULL, *Output = NULL;
  while (*++Argv) {
    if (!strcmp(*Argv, "--version"))
      return !printf("%s version 22.0.0 (sample, %s, %s)\n", Tool, label(),
                     BUILD_TYPE);
    if (!strcmp(*Argv, "-Fo") && Argv[1])
      Output = *++Argv;
    else if ((!strcmp(*Argv, "-T") || !strcmp(*Argv, "-E")) && Argv[1])
      ++Argv;
    else if (**Argv != '-')
      Input = *Argv;
  }
  if (!Input)
    fail("%s: error: no input files", Tool);
  journal(Tool);

  size_t Size;
  char *Source = readFile(Input, &Size), *Value = strstr(Source, "Buf[GI] = ");
  char Operator = '+', Name[64], Message[128];
  int Operand = 0;
  if (Value) {
    Value += strlen("Buf[GI] = ");
    if (sscanf(Value, "%63s %c %d", Name, &Operator, &Operand) != 3)
      diagnose(Input, Source, Value, "expected expression");
    snprintf(Message, sizeof Message, "use of undeclared identifier '%s'", Name);
    if (strcmp(Name, "Buf[GI]"))
      diagnose(Input, Source, Value, Message);
    char *Written = strchr(Value, Operator);
    if (!(*Written = Operator = selectInstruction(Operator)))
      diagnose(Input, Source, Written, "cannot compile this operator yet");
    if (strchr("/%", Operator) && !Operand)
      fail(Invalid, "Expected a divisor other than zero");
  }
  if (!Output)
    return !printf("instruction %c %d\n", Operator, Operand);
  return emit(Source, Operator, Operand, Output);
}
