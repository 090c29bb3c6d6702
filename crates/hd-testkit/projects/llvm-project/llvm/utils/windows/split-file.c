// Writes each part of a file, which `#--- NAME` starts, into a directory.
#include "program.h"

int main(int Argc, char **Argv) {
  char Line[4096], Name[256], Path[4096];
  FILE *Input = openFile(Argv[1], "r"), *Part = NULL;
  mkdir(Argv[2]);
  while (fgets(Line, sizeof Line, Input))
    if (sscanf(Line, "#--- %255s", Name) == 1) {
      snprintf(Path, sizeof Path, "%s/%s", Argv[2], Name);
      Part = openFile(Path, "wb");
    } else if (Part)
      fputs(Line, Part);
  return 0;
}
