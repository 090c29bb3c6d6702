set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME clang)

add_sample_program(clang tools/driver/driver.c
  "${LLVM_MAIN_SRC_DIR}/lib/Target/SPIRV/SPIRVSelector.c")
hook_link_of(clang)
add_custom_command(TARGET clang POST_BUILD
  COMMAND ln -sf clang "${LLVM_TOOLS_BINARY_DIR}/clang-dxc" VERBATIM)
install(TARGETS clang DESTINATION bin)
install(FILES "${LLVM_TOOLS_BINARY_DIR}/clang-dxc" DESTINATION bin)

set(header "${CMAKE_BINARY_DIR}/lib/clang/22/include/hlsl.h")
add_custom_command(OUTPUT "${header}" DEPENDS lib/Headers/hlsl.h
  COMMAND cp "${CMAKE_CURRENT_SOURCE_DIR}/lib/Headers/hlsl.h" "${header}" VERBATIM)
add_custom_target(hlsl-resource-headers DEPENDS "${header}")
add_dependencies(clang hlsl-resource-headers)
install(FILES "${header}" DESTINATION lib/clang/22/include COMPONENT hlsl-resource-headers)

# These stand for the twenty other programs that hold most of Clang.
foreach(program clang-tidy clang-check)
  add_sample_program(${program} EXCLUDE_FROM_ALL tools/tooling/tooling.c
    "${LLVM_MAIN_SRC_DIR}/lib/Target/SPIRV/SPIRVSelector.c")
endforeach()
install(TARGETS clang-tidy DESTINATION bin COMPONENT clang-tidy EXCLUDE_FROM_ALL)

add_regression_suite(clang Clang .py clang clang-check FileCheck)
