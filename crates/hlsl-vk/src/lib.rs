#![doc = include_str!("../README.md")]
#![warn(unreachable_pub)]

mod architecture;
mod culprit;
mod driver;
mod drivers;
mod env_file;
mod error;
mod layer;
mod loader;
mod probe;
mod prober;
mod search;
mod selection;

pub use culprit::Culprit;
pub use driver::{Driver, Problem};
pub use drivers::Drivers;
pub use env_file::EnvFile;
pub use error::{Error, Result};
pub use layer::Layer;
pub use probe::{Device, Probe, ProbeStatus};
pub use prober::{Prober, answer_probe};
pub use selection::{Selection, Source};

/// The variable that names a driver, in the environment or in a `.env` file.
const CHOICE: &str = "HLSL_VK_DRIVER";
/// The loader's list of the only manifests to load.
const DRIVER_FILES: &str = "VK_DRIVER_FILES";
/// Its older name, the only one that loaders before 1.3.207 read.
const ICD_FILENAMES: &str = "VK_ICD_FILENAMES";
/// A dev shell's directory of manifests.
const ICD_DIR: &str = "HLSL_VK_ICD_DIR";
