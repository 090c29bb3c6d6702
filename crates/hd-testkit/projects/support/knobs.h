// Acts on the three macros at the top of the file that includes it.
_Static_assert(BUILDS, "this commit does not build");

const char *label(void) { return LABEL; }
