#include "program.h"

int main(void) { return !printf("%s\n", label()); }
