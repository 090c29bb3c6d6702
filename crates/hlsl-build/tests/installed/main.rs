//! Toolchains from Debian's real LLVM 22, as it is and laid out as other
//! packagers do.

mod assembling;
mod finding;
mod machine;
