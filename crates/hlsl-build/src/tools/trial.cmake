# Asks what LLVM and the offload suite ask. Each answer goes to a file of its
# own as soon as it is known, because a broken compiler ends the run.
cmake_minimum_required(VERSION 3.18)
project(Trial NONE)

function(answer name)
  string(REPLACE ";" "\n" lines "${ARGN}")
  file(WRITE "${CMAKE_BINARY_DIR}/${name}.answer" "${lines}")
endfunction()

find_package(Python3 3.8 COMPONENTS Interpreter)
if(Python3_FOUND)
  answer(python "${Python3_EXECUTABLE}" "${Python3_VERSION}")
else()
  answer(python)
endif()

# To try the compilers takes a second, and they only add places to look in.
if(ONLY_SUITE_NEEDS)
  find_path(Vulkan_INCLUDE_DIR vulkan/vulkan.h HINTS "$ENV{VULKAN_SDK}/include")
  if(APPLE)
    find_library(converter metalirconverter PATHS /usr/local/lib)
    answer(metal "${converter}")
    return()
  elseif(Vulkan_INCLUDE_DIR)
    answer(vulkan "${Vulkan_INCLUDE_DIR}")
    return()
  endif()
endif()

enable_language(C CXX)
answer(compiler "${CMAKE_CXX_COMPILER}" "${CMAKE_CXX_COMPILER_VERSION}")

find_package(Vulkan)
if(Vulkan_INCLUDE_DIRS)
  answer(vulkan "${Vulkan_INCLUDE_DIRS}")
endif()

find_package(ZLIB)
if(ZLIB_FOUND)
  answer(zlib "${ZLIB_INCLUDE_DIRS}")
endif()

# LLVM makes this same check, and stops if it fails.
if(LLVM_ENABLE_LLD)
  set(LLVM_USE_LINKER lld)
endif()
if(LLVM_USE_LINKER AND NOT MSVC)
  include(CheckLinkerFlag)
  check_linker_flag(CXX "-fuse-ld=${LLVM_USE_LINKER}" links)
  answer(linker "${LLVM_USE_LINKER}" "${links}")
endif()
