#![doc = include_str!("../README.md")]
#![warn(unreachable_pub)]

mod choice;
mod dependency;
mod error;
mod options;
mod pin;
mod pinning;
mod pins;
mod resolver;
mod source;

pub use choice::{Choices, Key, Mode};
pub use dependency::Provider;
pub use error::{Error, Result};
pub use options::{Distribution, distribution_dir, distribution_prefix};
pub use pin::Pin;
pub use pins::{PinChange, Pins};
pub use resolver::Resolver;
pub use source::{Source, Sourced};
