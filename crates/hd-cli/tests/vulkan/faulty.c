/* A Vulkan driver that loads, makes an instance, and then does FAULT when asked
   for its devices. The same library is an implicit layer that does FAULT when
   the loader first speaks to it. */
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void (*Function)(void);

static int crash(void) {
  /* Rust's own handler would let a raised signal pass. */
  signal(SIGSEGV, SIG_DFL);
  return raise(SIGSEGV);
}

static int hang(void) {
  /* Should a test fail, this must not stay for ever. */
  alarm(300);
  for (;;)
    pause();
}

/* VK_ERROR_INCOMPATIBLE_DRIVER */
static int refuse(void) { return -9; }

static int succeed(void) { return 0; }

static int no_extensions(const char *layer, uint32_t *count, void *list) {
  *count = 0;
  return 0;
}

static int create_instance(const void *info, const void *allocator, void **out) {
  /* The loader wants ICD_LOADER_MAGIC at the start of every handle. */
  static uintptr_t instance = 0x01CDC0DE;
  *out = &instance;
  return 0;
}

int vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
  *version = 2;
  return 0;
}

Function vk_icdGetInstanceProcAddr(void *instance, const char *name) {
  if (!strcmp(name, "vkCreateInstance"))
    return FAULT == refuse ? (Function)refuse : (Function)create_instance;
  if (!strcmp(name, "vkEnumerateInstanceExtensionProperties"))
    return (Function)no_extensions;
  if (strstr(name, "vkEnumeratePhysicalDevice"))
    return (Function)FAULT;
  return strcmp(name, "vkEnumerateInstanceVersion") ? (Function)succeed : NULL;
}

int vkNegotiateLoaderLayerInterfaceVersion(void *interface) { return FAULT(); }
