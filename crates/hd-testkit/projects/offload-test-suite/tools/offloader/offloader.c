// Runs a compiled shader on a pipeline's data and compares the result.
#include "program.h"

void executeProgram(const char *ObjectPath, int *Buffer);

static void readValues(const char *Pipeline, const char *Key, int *V) {
  const char *Line = strstr(Pipeline, Key);
  if (!Line || sscanf(Line, "%*s [%d,%d,%d,%d", V, V + 1, V + 2, V + 3) != Lanes)
    fail("gpu-exec: error: '%s' needs %d numbers", Key, Lanes);
}

static void printValues(FILE *Stream, const char *Heading, const int *V) {
  fprintf(Stream, "%sData: [ %d, %d, %d, %d ]\n", Heading, V[0], V[1], V[2], V[3]);
}

int main(int Argc, char **Argv) {
  if (Argc != 3) {
    puts("USAGE: offloader <pipeline> <shader>");
    return Argc != 2 || strcmp(Argv[1], "--help");
  }
  journal("offloader");
  char Hook[4096];
  snprintf(Hook, sizeof Hook, "%s/hooks/test", variable("HD_SAMPLE_DIR"));
  if (*variable("HD_SAMPLE_DIR") && !access(Hook, F_OK) && system(RUN_HOOK))
    fail("gpu-exec: error: Device lost.");

  size_t Size;
  const char *Pipeline = readFile(Argv[1], &Size);
  int Buffer[Lanes], Expected[Lanes];
  readValues(Pipeline, "Data:", Buffer);
  readValues(Pipeline, "Expected:", Expected);
  if (!strstr(Pipeline, "Entry: main\n"))
    fail("gpu-exec: error: Failed to create compute pipeline. (VkResult = -13)");
  executeProgram(Argv[2], Buffer);

  if (!memcmp(Buffer, Expected, sizeof Buffer)) {
    printValues(stdout, "", Buffer);
    return 0;
  }
  fputs("Test failed: Test1\nComparison Rule: BufferExact\n", stderr);
  printValues(stderr, "Expected:\n---\nName: Expected\nFormat: Int32\n", Expected);
  printValues(stderr, "...\nGot:\n---\nName: Buf\nFormat: Int32\n", Buffer);
  fail("...");
}
