cmake_minimum_required(VERSION 3.21)
include(../support/Sample.cmake)
project(LLVM VERSION 22.0.0 LANGUAGES C)

set(LLVM_MAIN_SRC_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
set(LLVM_TOOLS_BINARY_DIR "${CMAKE_BINARY_DIR}/bin")
set(LLVM_LIT_ARGS "-sv" CACHE STRING "Default options for lit")
set(LLVM_ENABLE_PROJECTS "" CACHE STRING "Projects to build beside LLVM")
option(LLVM_ENABLE_ASSERTIONS "Enable assertions" OFF)
option(LLVM_INSTALL_UTILS "Install FileCheck and the like" OFF)
accept_options(LLVM_OPTIMIZED_TABLEGEN LLVM_USE_SANITIZER)
if(LLVM_ENABLE_LLD AND LLVM_USE_LINKER)
  message(FATAL_ERROR "LLVM_ENABLE_LLD and LLVM_USE_LINKER are both set")
endif()

# Installed first, so that an interrupted installation looks like a whole one.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME cmake-exports)
add_custom_target(cmake-exports)
install(FILES cmake/modules/LLVMConfig.cmake DESTINATION lib/cmake/llvm)
install(CODE "set(hook [[${SAMPLE_HOOK}]])
  execute_process(COMMAND \${hook} install
  COMMAND_ERROR_IS_FATAL ANY)")

if(WIN32)
  # No LLVM is installed to hand the work to.
  add_sample_program(FileCheck utils/windows/FileCheck.c)
  add_sample_program(split-file utils/windows/split-file.c)
  add_dependencies(FileCheck split-file)
else()
  add_sample_program(FileCheck utils/FileCheck/FileCheck.c)
  file(MAKE_DIRECTORY "${LLVM_TOOLS_BINARY_DIR}")
  file(CREATE_LINK "${SAMPLE_REAL_TOOLS}/split-file" "${LLVM_TOOLS_BINARY_DIR}/split-file" SYMBOLIC)
endif()
if(LLVM_INSTALL_UTILS)
  install(TARGETS FileCheck DESTINATION bin COMPONENT FileCheck)
  install(FILES "${LLVM_TOOLS_BINARY_DIR}/split-file${CMAKE_EXECUTABLE_SUFFIX}"
    DESTINATION bin COMPONENT FileCheck)
endif()
add_regression_suite(llvm LLVM .py FileCheck)
add_unit_suite(llvm LLVM-Unit .py UnitTests)

# The real ones clone and build a project unless they are told where the programs
# are. These only leave a file, `fetched`, in place of that.
function(add_outside_programs option)
  foreach(program ${ARGN})
    string(TOUPPER ${program} variable)
    string(REPLACE "-" "_" variable ${variable})
    if(${option} AND ${variable})
      add_custom_target(${program}
        COMMAND ln -sf "${${variable}}" "${LLVM_TOOLS_BINARY_DIR}/${program}" VERBATIM)
    elseif(${option})
      add_custom_target(${program} COMMAND "${CMAKE_COMMAND}" -E touch fetched)
    else()
      return()
    endif()
    add_dependencies(llvm-test-depends ${program})
  endforeach()
endfunction()
add_outside_programs(LLVM_INCLUDE_SPIRV_TOOLS_TESTS spirv-val spirv-dis spirv-as spirv-link)
add_outside_programs(LLVM_INCLUDE_DXIL_TESTS dxil-dis)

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
  add_custom_target(install-distribution)
  foreach(component ${LLVM_DISTRIBUTION_COMPONENTS})
    # CMake skips a file whose time is within a second of the installed one's,
    # and this project can be edited and built again in less.
    add_custom_target(install-${component}
      COMMAND "${CMAKE_COMMAND}" -E env CMAKE_INSTALL_ALWAYS=1
              "${CMAKE_COMMAND}" -DCOMPONENT=${component} -P cmake_install.cmake
      USES_TERMINAL VERBATIM)
    add_dependencies(install-${component} ${component})
    add_dependencies(install-distribution install-${component})
  endforeach()
endif()

finish_sample_project(utils)
