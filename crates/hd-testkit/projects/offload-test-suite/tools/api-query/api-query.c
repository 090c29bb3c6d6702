#include "device.h"

int main(void) {
  puts("Devices:");
  listDevices();
}
