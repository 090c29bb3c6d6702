// What the sample's compilers and its offloader have in common.
#pragma once
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef _WIN32
#define OWN_PATH _pgmptr
#define RUN_HOOK "python -IS \"%HD_SAMPLE_DIR%/hooks/test\""
#else
#define OWN_PATH realpath("/proc/self/exe", NULL)
#define RUN_HOOK "exec sh \"$HD_SAMPLE_DIR/hooks/test\""
#endif

// Every shader works on one buffer of this many integers.
enum { Lanes = 4 };

// Text from this program's own sources, which tells one build from another.
const char *label(void);

static inline _Noreturn void fail(const char *Format, ...) {
  va_list Arguments;
  va_start(Arguments, Format);
  vfprintf(stderr, Format, Arguments);
  fputc('\n', stderr);
  exit(1);
}

static inline FILE *openFile(const char *Path, const char *Mode) {
  FILE *File = fopen(Path, Mode);
  if (!File)
    fail("error: cannot open '%s'", Path);
  return File;
}

static inline char *readFile(const char *Path, size_t *Size) {
  enum { Limit = 1 << 20 };
  char *Bytes = calloc(Limit + 1, 1);
  *Size = fread(Bytes, 1, Limit, openFile(Path, "rb"));
  return Bytes;
}

static inline const char *variable(const char *Name) {
  return getenv(Name) ? getenv(Name) : "";
}

// Tells the test that started lit which program this is.
static inline void journal(const char *Tool) {
  char Path[4096];
  if (!*variable("HD_SAMPLE_DIR") || !*variable("SUITE_SOURCE"))
    return;
  snprintf(Path, sizeof Path, "%s/journal", variable("HD_SAMPLE_DIR"));
  FILE *Journal = openFile(Path, "a");
  fprintf(Journal, "%s\t%s\t%s\t%s\t%s\t%s\n", Tool,
          OWN_PATH, label(), BUILD_TYPE,
          variable("SUITE_SOURCE"), variable("VK_DRIVER_FILES"));
  fclose(Journal);
}
