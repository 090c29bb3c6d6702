//! Entering Visual Studio's environment, and what that does to a tree's options.

#[cfg(windows)]
mod entering;
#[cfg(target_os = "linux")]
mod fitting;
