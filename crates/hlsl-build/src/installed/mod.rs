//! A distribution assembled from an installed LLVM.
//!
//! A packaged LLVM has nearly all that the offload test suite builds against.
//! It lacks `clang-dxc`, the HLSL headers and the sources of lit and
//! googletest, and it links tools to `libLLVM.so`, which crashes a Mesa driver
//! built on another LLVM. [`Installation::find`] chooses an installation, and
//! [`Toolchain`] supplies the rest in a directory of its own.

mod clang;
mod config;
mod error;
mod installation;
mod prefix;
mod search;
mod toolchain;

pub use error::{Error, Rejection};
pub use installation::{Installation, Limit};
pub use toolchain::{SOURCE_PATHS, Toolchain};
