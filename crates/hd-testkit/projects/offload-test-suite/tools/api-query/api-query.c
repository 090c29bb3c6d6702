#include "device.h"

int main(void) {
  puts("Devices:");
  listDevices();
#ifdef WINDOWS_DEVICES
  puts("- API: DirectX\n  Description: Sample GPU\n  Driver Version: \"1.2\"");
  puts("- API: DirectX\n  Description: Microsoft Basic Render Driver");
  puts("- API: Vulkan\n  Description: llvmpipe");
#endif
}
