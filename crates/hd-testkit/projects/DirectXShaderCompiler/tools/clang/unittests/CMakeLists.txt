add_custom_target(ClangUnitTests)
add_subdirectory(HLSL)
