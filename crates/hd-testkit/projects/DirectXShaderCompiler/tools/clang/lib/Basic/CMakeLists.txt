# As in the real DXC, every build touches a source, so that the commit is collected again.
set(script "${CMAKE_SOURCE_DIR}/utils/GetCommitInfo.py")
add_custom_target(GIT_COMMIT_INFO_ALWAYS_REBUILD
  COMMAND "${CMAKE_COMMAND}" -E touch "${script}" VERBATIM)
add_custom_command(OUTPUT GitCommitInfo.inc
  COMMAND "${Python3_EXECUTABLE}" -IS "${script}" GitCommitInfo.inc
  DEPENDS "${script}" GIT_COMMIT_INFO_ALWAYS_REBUILD VERBATIM)

add_library(clangBasic OBJECT Version.c GitCommitInfo.inc)
target_include_directories(clangBasic PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}" "${version_dir}")
add_dependencies(clangBasic hlsl_dxcversion_autogen)
