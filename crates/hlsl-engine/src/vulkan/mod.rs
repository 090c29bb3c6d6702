//! Which Vulkan driver is chosen, and what is wrong with it.

mod choice;
mod drivers;
mod elevation;
mod fault;

pub(crate) use choice::{
    NO_LAVAPIPE, applied, build_environment, check_environment, chosen_word, explain, prober,
    select,
};
pub use drivers::{DriverChange, DriverList, DriverStatus};
pub(crate) use elevation::{ELEVATED, allow_for_elevation, is_elevated, warn_if_elevated};
pub use fault::{Blame, describe_source};
pub(crate) use fault::{blame, describe_probe, diagnose};
