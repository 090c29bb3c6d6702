set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME clang)

add_sample_program(clang tools/driver/driver.c
  "${LLVM_MAIN_SRC_DIR}/lib/Target/SPIRV/SPIRVSelector.c")
hook_link_of(clang)
set(alias "${LLVM_TOOLS_BINARY_DIR}/clang-dxc${CMAKE_EXECUTABLE_SUFFIX}")
set(make_alias ln -sf clang)
if(WIN32)
  set(make_alias "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:clang>)
endif()
add_custom_command(TARGET clang POST_BUILD COMMAND ${make_alias} "${alias}" VERBATIM)
install(TARGETS clang DESTINATION bin)
install(FILES "${alias}" DESTINATION bin)

set(header "${CMAKE_BINARY_DIR}/lib/clang/22/include/hlsl.h")
add_custom_command(OUTPUT "${header}" DEPENDS lib/Headers/hlsl.h
  COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/lib/Headers/hlsl.h" "${header}" VERBATIM)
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
