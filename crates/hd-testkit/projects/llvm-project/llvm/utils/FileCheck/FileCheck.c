#include <unistd.h>

int main(int Argc, char **Argv) { return execv(REAL_TOOLS "/FileCheck", Argv); }
