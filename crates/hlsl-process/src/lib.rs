#![doc = include_str!("../README.md")]
#![warn(unreachable_pub)]

mod cancel;
mod process;
mod session;
mod step;
mod stop;

pub use cancel::CancelToken;
pub use process::{Error, Group, Process, Stream};
pub use session::{detach, kill_detached};
pub use step::Step;
