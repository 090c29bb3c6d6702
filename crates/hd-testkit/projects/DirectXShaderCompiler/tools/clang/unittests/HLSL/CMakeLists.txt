add_unit_test(ClangUnitTests ClangHLSLTests SelectorTest.c
  "${CMAKE_SOURCE_DIR}/lib/HLSL/DxilSelector.c")
