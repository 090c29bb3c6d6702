cmake_minimum_required(VERSION 3.21)
include(../support/Sample.cmake)
project(LLVM VERSION 22.0.0 LANGUAGES C)

set(LLVM_MAIN_SRC_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
set(LLVM_TOOLS_BINARY_DIR "${CMAKE_BINARY_DIR}/bin")
set(LLVM_LIT_ARGS "-sv" CACHE STRING "Default options for lit")
set(LLVM_ENABLE_PROJECTS "" CACHE STRING "Projects to build beside LLVM")
option(LLVM_ENABLE_ASSERTIONS "Enable assertions" OFF)
accept_options(LLVM_ENABLE_LLD LLVM_INCLUDE_SPIRV_TOOLS_TESTS LLVM_INCLUDE_DXIL_TESTS
  LLVM_OPTIMIZED_TABLEGEN LLVM_USE_SANITIZER HLSL_ENABLE_OFFLOAD_DISTRIBUTION)

# Installed first, so that an interrupted installation looks like a whole one.
install(FILES cmake/modules/LLVMConfig.cmake DESTINATION lib/cmake/llvm)
install(CODE "execute_process(COMMAND sh [[${SAMPLE_SUPPORT}/hook.sh]] install
  COMMAND_ERROR_IS_FATAL ANY)")

add_sample_program(FileCheck utils/FileCheck/FileCheck.c)
install(TARGETS FileCheck DESTINATION bin)
file(MAKE_DIRECTORY "${LLVM_TOOLS_BINARY_DIR}")
file(CREATE_LINK "${SAMPLE_REAL_TOOLS}/split-file" "${LLVM_TOOLS_BINARY_DIR}/split-file" SYMBOLIC)
install(FILES "${LLVM_TOOLS_BINARY_DIR}/split-file" DESTINATION bin)
add_regression_suite(llvm LLVM .py FileCheck)

if("clang" IN_LIST LLVM_ENABLE_PROJECTS)
  add_subdirectory(../clang tools/clang)
endif()

foreach(project ${LLVM_EXTERNAL_PROJECTS})
  string(TOUPPER ${project} upper)
  add_subdirectory("${LLVM_EXTERNAL_${upper}_SOURCE_DIR}" tools/${project})
endforeach()

if(LLVM_DISTRIBUTION_COMPONENTS)
  add_custom_target(distribution)
  add_dependencies(distribution ${LLVM_DISTRIBUTION_COMPONENTS})
  # CMake skips a file whose time is within a second of the installed one's,
  # and this project can be edited and built again in less.
  add_custom_target(install-distribution
    COMMAND "${CMAKE_COMMAND}" -E env CMAKE_INSTALL_ALWAYS=1
            "${CMAKE_COMMAND}" -P cmake_install.cmake
    USES_TERMINAL VERBATIM)
  add_dependencies(install-distribution distribution)
endif()

finish_sample_project(utils)
