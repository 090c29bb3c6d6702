cmake_minimum_required(VERSION 3.21)
include(support/Sample.cmake)
project(LLVM LANGUAGES C)

set(LLVM_LIT_ARGS "-sv" CACHE STRING "Default options for lit")
option(ENABLE_SPIRV_CODEGEN "Build the SPIR-V back end" OFF)
accept_options(HLSL_DISABLE_SOURCE_GENERATION LLVM_USE_SANITIZER)

if(NOT EXISTS "${CMAKE_SOURCE_DIR}/external/SPIRV-Headers/include/spirv.h")
  message(FATAL_ERROR "SPIRV-Headers was not found - required for SPIR-V codegen")
endif()

set(version_dir "${CMAKE_BINARY_DIR}/utils/version")
add_subdirectory(utils/version)
add_subdirectory(tools/clang)
finish_sample_project(utils)
