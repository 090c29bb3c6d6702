set(LLVM_ENABLE_PROJECTS clang CACHE STRING "")
set(LLVM_INSTALL_UTILS ON CACHE BOOL "")
set(LLVM_DISTRIBUTION_COMPONENTS
    cmake-exports
    clang
    clang-tidy # for the lint of a standalone build
    hlsl-resource-headers
    FileCheck
    CACHE STRING "")
