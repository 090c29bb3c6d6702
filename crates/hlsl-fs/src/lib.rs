#![doc = include_str!("../README.md")]
#![warn(unreachable_pub)]

mod build_tree;
mod environment;
mod error;
mod file;
mod in_use;
mod link;
mod lock;
mod nesting;
mod path;
mod state;
mod suggest;
mod tree;

pub use build_tree::{is_build_tree, is_unused_build_dir};
/// The crate of the path types in every `hlsl-*` signature.
pub use camino;
pub use environment::Environment;
pub use error::{Error, Result};
pub use file::{TEXT_LIMIT, read_text, read_text_exactly, read_text_from, replace};
pub use in_use::{remove_file, rename};
pub use link::{mirror, symlink};
pub use lock::{Access, Lock, wait_for};
pub use nesting::{NESTING_LIMIT, check_nesting};
pub use path::{canonicalize, resolve_path, with_slashes};
pub use state::{read_state, write_state};
pub use suggest::near_misses;
pub use tree::{create_ignored_dir, is_removable, remove_tree};
