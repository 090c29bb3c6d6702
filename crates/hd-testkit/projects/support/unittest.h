// A GoogleTest program with one case, as far as lit can tell.
#pragma once
#include "program.h"

char selectInstruction(char Operator);

int main(int Argc, char **Argv) {
  if (Argc > 1 && !strcmp(Argv[1], "--gtest_list_tests"))
    return !printf("Selector.\n  Multiplies\n");
  int Failed = selectInstruction('*') != '*';
  const char *Report = getenv("GTEST_OUTPUT");
  FILE *File = Report ? fopen(Report + strlen("json:"), "w") : stdout;
  fprintf(File,
          "{\"testsuites\": [{\"name\": \"Selector\", \"testsuite\": [{\"name\": "
          "\"Multiplies\", \"result\": \"COMPLETED\", \"time\": \"0s\"%s}]}]}\n",
          Failed ? ", \"failures\": [{\"failure\": \"wrong operator\"}]" : "");
  return Failed;
}
