// Looks for the text of each CHECK line, in order.
#include "program.h"

int main(int Argc, char **Argv) {
  static char Input[1 << 16];
  size_t Size;
  fread(Input, 1, sizeof Input - 1, stdin);
  char *Rest = Input, *Checks = readFile(Argv[Argc - 1], &Size);
  for (char *Line = strtok(Checks, "\r\n"); Line; Line = strtok(NULL, "\r\n")) {
    char *Check = strstr(Line, "CHECK: ");
    if (Check && !(Rest = strstr(Rest, Check + strlen("CHECK: "))))
      fail("%s:1:1: error: CHECK: expected string not found in input", Argv[Argc - 1]);
  }
  return 0;
}
