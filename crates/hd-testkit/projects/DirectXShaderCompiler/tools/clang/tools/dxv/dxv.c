// The sample has no DXIL to validate, so any file that can be read is valid.
int access(const char *Path, int Mode);

int main(int Argc, char **Argv) { return Argc != 2 || access(Argv[1], 4); }
