// Rust's standard library takes its random numbers from this function, which Wine 8 lacks.
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE Data, SIZE_T Size) {
  return RtlGenRandom(Data, Size);
}
