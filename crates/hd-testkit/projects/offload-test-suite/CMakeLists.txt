cmake_minimum_required(VERSION 3.21)
include(support/Sample.cmake)
include(support/Device.cmake)
project(OffloadTest LANGUAGES C)

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(standalone TRUE)
  find_package(LLVM REQUIRED HINTS "${LLVM_CMAKE_DIR}")
  if(NOT EXISTS "${LLVM_MAIN_SRC_DIR}/utils/lit/lit.py")
    message(FATAL_ERROR "LLVM_MAIN_SRC_DIR must name the llvm directory of LLVM's sources")
  endif()
  # Like LLVM_DIR and the two programs below, these keep their first value.
  set(LLVM_THIRD_PARTY_DIR "${LLVM_MAIN_SRC_DIR}/../third-party" CACHE STRING "")
  set(LLVM_LIT "${LLVM_MAIN_SRC_DIR}/utils/lit/lit.py" CACHE FILEPATH "")
  add_subdirectory("${LLVM_THIRD_PARTY_DIR}/unittest" third-party/unittest)
endif()

set(DXC_DIR "" CACHE STRING "The directory that holds dxc")
find_program(DXC_EXECUTABLE dxc HINTS "${DXC_DIR}")
find_program(DXV_EXECUTABLE dxv HINTS "${DXC_DIR}")
option(OFFLOADTEST_TEST_CLANG "Add the suites that compile with Clang" OFF)
accept_options(CMAKE_LINKER_TYPE LLVM_TOOLS_INSTALL_DIR GOLDENIMAGE_DIR)

if(OFFLOADTEST_USE_CLANG_TIDY)
  find_program(CLANG_TIDY clang-tidy REQUIRED)
  set(CMAKE_C_CLANG_TIDY "${CLANG_TIDY}" ${CLANG_TIDY_ARGS}
    "--config-file=${CMAKE_CURRENT_SOURCE_DIR}/.clang-tidy")
endif()

add_sample_program(offloader tools/offloader/offloader.c lib/API/Device.c)
add_sample_program(api-query tools/api-query/api-query.c)
target_link_libraries(offloader PRIVATE ${DEVICE_LIBRARIES})
target_link_libraries(api-query PRIVATE ${DEVICE_LIBRARIES})
hook_link_of(offloader)

add_subdirectory(test)

if(standalone)
  finish_sample_project("${LLVM_MAIN_SRC_DIR}/utils")
endif()
