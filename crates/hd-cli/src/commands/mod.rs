//! One module for each command, or family of commands.

pub mod bisect;
pub mod bootstrap;
pub mod build;
pub mod cache;
pub mod clean;
pub mod codegraph;
pub mod doctor;
pub mod import;
pub mod info;
pub mod inspect;
pub mod jobs;
pub mod link;
pub mod ls;
pub mod runs;
pub mod shell;
pub mod test;
pub mod vulkan;
pub mod workspace;
pub mod xfail;
