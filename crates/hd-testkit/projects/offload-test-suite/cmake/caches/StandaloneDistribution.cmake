set(LLVM_ENABLE_PROJECTS clang CACHE STRING "")
set(LLVM_DISTRIBUTION_COMPONENTS clang hlsl-resource-headers FileCheck CACHE STRING "")
