//! A distribution assembled from an installed LLVM.
