// The full form's device is the first that the real Vulkan loader finds.
#pragma once
#include "program.h"
#include <vulkan/vulkan.h>

#define INFO(Type, Tag, ...) (&(Type){VK_STRUCTURE_TYPE_##Tag, __VA_ARGS__})

static inline void check(VkResult Result, const char *Action) {
  if (Result < 0)
    fail("gpu-exec: error: Failed to %s. (VkResult = %d)", Action, Result);
}

// `Count` is the room in `Devices`; returns how many there are.
static inline uint32_t findDevices(VkPhysicalDevice *Devices, uint32_t Count) {
  VkInstance Instance;
  check(vkCreateInstance(
            INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO,
                 .pApplicationInfo = INFO(VkApplicationInfo, APPLICATION_INFO,
                                          .apiVersion = VK_API_VERSION_1_3)),
            NULL, &Instance),
        "create Vulkan instance");
  check(vkEnumeratePhysicalDevices(Instance, &Count, Devices),
        "enumerate devices");
  return Count;
}

static inline void listDevices(void) {
  VkPhysicalDevice Devices[16];
  for (uint32_t I = 0, Count = findDevices(Devices, 16); I < Count; ++I) {
    VkPhysicalDeviceProperties Properties;
    vkGetPhysicalDeviceProperties(Devices[I], &Properties);
    printf("- API: Vulkan\n  Description: %s\n", Properties.deviceName);
  }
}

// A storage buffer, and the host's view of it.
static inline int *createBuffer(VkPhysicalDevice Physical, VkDevice Device,
                                VkBuffer *Buffer) {
  check(vkCreateBuffer(Device,
                       INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO,
                            .size = Lanes * sizeof(int),
                            .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
                       NULL, Buffer),
        "create buffer");
  VkMemoryRequirements Needs;
  vkGetBufferMemoryRequirements(Device, *Buffer, &Needs);
  VkPhysicalDeviceMemoryProperties Kinds;
  vkGetPhysicalDeviceMemoryProperties(Physical, &Kinds);
  // Vulkan promises such a type for every buffer.
  uint32_t Type = 0, Shared = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                              VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  while (!(Needs.memoryTypeBits >> Type & 1) ||
         (Kinds.memoryTypes[Type].propertyFlags & Shared) != Shared)
    ++Type;
  VkDeviceMemory Memory;
  check(vkAllocateMemory(Device,
                         INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO,
                              .allocationSize = Needs.size,
                              .memoryTypeIndex = Type),
                         NULL, &Memory),
        "allocate memory");
  check(vkBindBufferMemory(Device, *Buffer, Memory, 0), "bind memory");
  void *Mapped;
  check(vkMapMemory(Device, Memory, 0, VK_WHOLE_SIZE, 0, &Mapped), "map memory");
  return Mapped;
}

// Records the binding of the shader's pipeline, with the buffer at `u0`.
static inline void bindPipeline(VkDevice Device, VkCommandBuffer Commands,
                                VkShaderModule Shader, VkBuffer Buffer) {
  VkDescriptorType Storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  VkDescriptorSetLayoutBinding Binding = {0, Storage, 1,
                                          VK_SHADER_STAGE_COMPUTE_BIT};
  VkDescriptorSetLayout SetLayout;
  check(vkCreateDescriptorSetLayout(Device,
                                    INFO(VkDescriptorSetLayoutCreateInfo,
                                         DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                         .bindingCount = 1, &Binding),
                                    NULL, &SetLayout),
        "create descriptor set layout");
  VkPipelineLayout Layout;
  check(vkCreatePipelineLayout(Device,
                               INFO(VkPipelineLayoutCreateInfo,
                                    PIPELINE_LAYOUT_CREATE_INFO,
                                    .setLayoutCount = 1, &SetLayout),
                               NULL, &Layout),
        "create pipeline layout");
  VkPipeline Pipeline;
  check(vkCreateComputePipelines(
            Device, VK_NULL_HANDLE, 1,
            INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                 .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                           .stage = VK_SHADER_STAGE_COMPUTE_BIT, Shader, "main"},
                 Layout),
            NULL, &Pipeline),
        "create compute pipeline");
  VkDescriptorPool Pool;
  check(vkCreateDescriptorPool(
            Device,
            INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO,
                 .maxSets = 1, 1, &(VkDescriptorPoolSize){Storage, 1}),
            NULL, &Pool),
        "create descriptor pool");
  VkDescriptorSet Set;
  check(vkAllocateDescriptorSets(Device,
                                 INFO(VkDescriptorSetAllocateInfo,
                                      DESCRIPTOR_SET_ALLOCATE_INFO,
                                      .descriptorPool = Pool, 1, &SetLayout),
                                 &Set),
        "allocate descriptor set");
  VkDescriptorBufferInfo Range = {Buffer, 0, VK_WHOLE_SIZE};
  vkUpdateDescriptorSets(Device, 1,
                         INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET,
                              .dstSet = Set, .descriptorCount = 1, Storage,
                              .pBufferInfo = &Range),
                         0, NULL);
  vkCmdBindPipeline(Commands, VK_PIPELINE_BIND_POINT_COMPUTE, Pipeline);
  vkCmdBindDescriptorSets(Commands, VK_PIPELINE_BIND_POINT_COMPUTE, Layout, 0, 1,
                          &Set, 0, NULL);
}

static inline void dispatch(const void *Object, size_t Size, int *Values) {
  VkPhysicalDevice Physical;
  if (!findDevices(&Physical, 1))
    fail("gpu-exec: error: No device available.");
  VkDevice Device;
  check(vkCreateDevice(Physical,
                       INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO,
                            .queueCreateInfoCount = 1,
                            INFO(VkDeviceQueueCreateInfo,
                                 DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                 &(float){1})),
                       NULL, &Device),
        "create logical device");
  VkBuffer Buffer;
  int *Mapped = createBuffer(Physical, Device, &Buffer);
  memcpy(Mapped, Values, Lanes * sizeof(int));
  VkShaderModule Shader;
  check(vkCreateShaderModule(Device,
                             INFO(VkShaderModuleCreateInfo,
                                  SHADER_MODULE_CREATE_INFO, .codeSize = Size,
                                  Object),
                             NULL, &Shader),
        "create shader module");

  VkCommandPool Pool;
  check(vkCreateCommandPool(
            Device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO),
            NULL, &Pool),
        "create command pool");
  VkCommandBuffer Commands;
  check(vkAllocateCommandBuffers(
            Device,
            INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                 .commandPool = Pool, .commandBufferCount = 1),
            &Commands),
        "allocate command buffer");
  check(vkBeginCommandBuffer(
            Commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)),
        "begin command buffer");
  bindPipeline(Device, Commands, Shader, Buffer);
  vkCmdDispatch(Commands, 1, 1, 1);
  check(vkEndCommandBuffer(Commands), "end command buffer");

  VkQueue Queue;
  vkGetDeviceQueue(Device, 0, 0, &Queue);
  check(vkQueueSubmit(Queue, 1,
                      INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1,
                           &Commands),
                      VK_NULL_HANDLE),
        "submit to queue");
  check(vkQueueWaitIdle(Queue), "wait for the queue");
  memcpy(Values, Mapped, Lanes * sizeof(int));
}
