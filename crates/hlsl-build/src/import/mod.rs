//! Reads cmake commands out of pasted text, and turns one into a profile.
//! Nothing here runs a program, or reads a variable of the environment.
//!
//! ```
//! use hlsl_build::TemplateName;
//! use hlsl_build::import::{Checkouts, commands};
//!
//! let log = "12:00:01 + cmake -DPROJECTS=clang;lld -D DOCS=/srv/src/docs /srv/src/llvm";
//! let imported = commands(log)?[0].import(TemplateName::Llvm, &Checkouts::default())?;
//! assert_eq!(imported.flags()[1..], ["-DPROJECTS=clang;lld", "-DDOCS=${HD_LLVM_SRC}/docs"]);
//! # Ok::<(), hlsl_build::import::Error>(())
//! ```

mod argument;
mod command;
mod continuation;
mod definitions;
mod difference;
mod error;
mod imported;
mod layout;
mod lines;
mod note;
mod places;
mod save;
mod shell;
mod source;
mod stand_in;
mod unread;
mod words;
mod wrappers;

pub use command::{Command, commands};
pub use difference::Difference;
pub use error::Error;
pub use imported::Imported;
pub use layout::Checkouts;
pub use note::{Note, NoteKind};
