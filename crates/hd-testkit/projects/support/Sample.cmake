# What the three miniature projects share. Include it before project().

# The try-compiles would take longer than the whole build.
set(CMAKE_C_COMPILER_FORCED TRUE)

set(SAMPLE_SUPPORT "${CMAKE_CURRENT_LIST_DIR}")
set(SAMPLE_HOOK sh "${SAMPLE_SUPPORT}/hook.sh")
set(SAMPLE_REAL_TOOLS "@LLVM_PREFIX@/bin")
if(CMAKE_HOST_WIN32)
  string(REPLACE / \\ SAMPLE_HOOK "${SAMPLE_SUPPORT}/hook.cmd")
  # As in the real projects, where multiprocessing needs it.
  set(SAMPLE_LIT_SUFFIX .py)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")

# FindPython3 is slow too. This leaves the same entry in the cache.
if(NOT Python3_EXECUTABLE)
  find_program(Python3_EXECUTABLE NAMES python3 python REQUIRED NO_CACHE)
endif()
set(_Python3_EXECUTABLE "${Python3_EXECUTABLE}" CACHE INTERNAL "")

# Reads options that only the real projects act on, so that CMake does not
# report them as unused.
function(accept_options)
  foreach(name ${ARGN})
    set(value "${${name}}")
  endforeach()
endfunction()

function(add_sample_program name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE "${SAMPLE_SUPPORT}")
  target_compile_definitions(${name} PRIVATE
    "BUILD_TYPE=\"${CMAKE_BUILD_TYPE}\"" "REAL_TOOLS=\"${SAMPLE_REAL_TOOLS}\"")
  if(LLVM_ENABLE_ASSERTIONS)
    target_compile_options(${name} PRIVATE -UNDEBUG)
  endif()
endfunction()

function(hook_link_of name)
  add_custom_command(TARGET ${name} PRE_LINK COMMAND ${SAMPLE_HOOK} build VERBATIM)
endfunction()

function(add_check_target name)
  cmake_parse_arguments(ARG "" "" "DEPENDS" ${ARGN})
  separate_arguments(lit_args UNIX_COMMAND "${LLVM_LIT_ARGS}")
  add_custom_target(${name}
    COMMAND "${Python3_EXECUTABLE}" "${CMAKE_BINARY_DIR}/bin/llvm-lit${SAMPLE_LIT_SUFFIX}"
            ${lit_args} ${ARG_UNPARSED_ARGUMENTS}
    USES_TERMINAL VERBATIM)
  add_dependencies(${name} ${ARG_DEPENDS})
endfunction()

# A suite in the directory `test`, which llvm-lit also finds by source path.
function(add_regression_suite project suite extension)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/test")
  set(binary "${CMAKE_CURRENT_BINARY_DIR}/test")
  set(main_config "${source}/lit.cfg${extension}")
  set(site_config "${binary}/lit.site.cfg${extension}")
  configure_file("${SAMPLE_SUPPORT}/lit.site.cfg.in" "${site_config}" @ONLY)
  set_property(GLOBAL APPEND_STRING PROPERTY LIT_CONFIG_MAP
    "    r\"${main_config}\": r\"${site_config}\",\n")
  add_subdirectory("${SAMPLE_SUPPORT}/suite" test)
  add_dependencies(${project}-test-depends ${ARGN})
  add_check_target(check-${project} "${binary}" DEPENDS ${project}-test-depends)
endfunction()

# The GoogleTest programs in the directory `unittests`, as the suite `test/Unit`.
function(add_unit_suite project suite extension umbrella)
  set(binary "${CMAKE_CURRENT_BINARY_DIR}/unittests")
  set(source "${binary}")
  set(main_config "${CMAKE_CURRENT_SOURCE_DIR}/test/Unit/lit.cfg${extension}")
  set(site_config "${CMAKE_CURRENT_BINARY_DIR}/test/Unit/lit.site.cfg${extension}")
  configure_file("${SAMPLE_SUPPORT}/lit.site.cfg.in" "${site_config}" @ONLY)
  # DXC's llvm-lit does not know where this suite is built.
  if(extension)
    set_property(GLOBAL APPEND_STRING PROPERTY LIT_CONFIG_MAP
      "    r\"${main_config}\": r\"${site_config}\",\n")
  endif()
  add_subdirectory(unittests EXCLUDE_FROM_ALL)
  add_dependencies(${project}-test-depends ${umbrella})
endfunction()

function(add_unit_test umbrella name)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_sample_program(${name} ${ARGN})
  add_dependencies(${umbrella} ${name})
endfunction()

# The last call of a top-level project.
function(finish_sample_project utils)
  add_subdirectory("${utils}/llvm-lit" utils/llvm-lit)
  add_custom_target(gate COMMAND ${SAMPLE_HOOK} build VERBATIM)
  accept_options(CMAKE_CXX_COMPILER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_CXX_FLAGS
    CMAKE_CXX_LINKER_LAUNCHER CMAKE_DISABLE_PRECOMPILE_HEADERS LLVM_PARALLEL_LINK_JOBS)
  execute_process(COMMAND ${SAMPLE_HOOK} configure
    WORKING_DIRECTORY "${CMAKE_BINARY_DIR}" COMMAND_ERROR_IS_FATAL ANY)
endfunction()
