#![doc = include_str!("../README.md")]
#![warn(unreachable_pub)]

mod conda;
mod editor;
mod error;
mod offer;
mod record;
mod shelf;
mod store;
mod tool;

pub use conda::{Conda, Download};
pub use editor::Editor;
pub use error::{Error, Result};
pub use offer::Offer;
pub use store::{Installed, Store};
pub use tool::{LLVM_VERSION, Tool};
