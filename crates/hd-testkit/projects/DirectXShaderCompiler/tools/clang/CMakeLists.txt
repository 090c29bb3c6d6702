add_sample_program(dxc tools/dxc/dxc.c "${CMAKE_SOURCE_DIR}/lib/HLSL/DxilSelector.c")
target_include_directories(dxc PRIVATE "${CMAKE_SOURCE_DIR}/external/SPIRV-Headers/include")
target_compile_definitions(dxc PRIVATE HAS_SPIRV=$<BOOL:${ENABLE_SPIRV_CODEGEN}>)
hook_link_of(dxc)
add_subdirectory(lib/Basic)
target_link_libraries(dxc PRIVATE clangBasic)

add_sample_program(dxv tools/dxv/dxv.c)

add_regression_suite(clang Clang "" dxc dxv)
add_unit_suite(clang Clang-Unit "" ClangUnitTests)
