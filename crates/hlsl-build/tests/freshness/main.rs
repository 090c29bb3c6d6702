//! A tree and its prefix follow the content of their sources, with the real
//! CMake, Ninja and compiler.

mod prefix;
mod project;
mod scripts;
mod sources;
