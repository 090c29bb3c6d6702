//! Which Vulkan driver is chosen, and what is wrong with it.

mod choice;
mod drivers;
mod fault;

pub(crate) use choice::{NO_LAVAPIPE, applied, build_environment, explain, prober, select};
pub use drivers::{DriverChange, DriverList, DriverStatus};
pub use fault::{Blame, describe_source};
pub(crate) use fault::{blame, describe_probe, diagnose};
