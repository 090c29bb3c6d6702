#![doc = include_str!("../README.md")]
#![warn(unreachable_pub)]

mod cancel;
mod process;
mod session;
mod step;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::time::Duration;

pub use cancel::CancelToken;
pub use process::{Error, Group, Process, Stream};
pub use session::{detach, kill_detached};
pub use step::Step;

const POLL: Duration = Duration::from_millis(25);
/// How long a child gets to end after each signal.
const GRACE: Duration = Duration::from_secs(5);
/// How long what outlives a child gets to end, or to write more output.
const LINGER: Duration = Duration::from_secs(2);
