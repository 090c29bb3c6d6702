#![doc = include_str!("../README.md")]
#![warn(unreachable_pub)]

mod cancel;
mod process;
mod step;
mod stop;

pub use cancel::CancelToken;
pub use process::{Error, Group, Process, Stream};
pub use step::Step;
