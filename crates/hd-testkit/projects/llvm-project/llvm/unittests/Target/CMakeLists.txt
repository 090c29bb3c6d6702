add_unit_test(UnitTests SPIRVTests SelectorTest.c
  "${LLVM_MAIN_SRC_DIR}/lib/Target/SPIRV/SPIRVSelector.c")
