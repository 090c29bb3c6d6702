//! One compiler cache for all worktrees.
//!
//! Absolute paths in a compile command make ccache and sccache miss in a second
//! worktree. Each build tree therefore gets a [`Launcher`], a small program that
//! makes those paths relative before the cache sees them, and absolute again in
//! diagnostics.
//!
//! ```
//! use hlsl_build::cache::{CompilerCache, Settings};
//! # fn main() -> Result<(), hlsl_build::cache::Error> {
//! let env = hlsl_fs::Environment::from_env();
//! let arguments = hlsl_build::Arguments::from_iter(["-GNinja"]);
//! let cache = CompilerCache::select(&Settings::default(), &arguments, &env)?;
//! let launcher = cache.launcher("/ws/llvm-project".into(), "/ws/llvm-project/build".into());
//! let all_arguments = [arguments.words(), launcher.cmake_arguments()].concat();
//! // Then `launcher.install()`, before CMake and before each Ninja.
//! # Ok(())
//! # }
//! ```

mod budget;
mod error;
mod launcher;
#[path = "../../launcher/settings.rs"]
mod launcher_settings;
mod select;
mod settings;
mod statistics;
mod tally;
mod variables;

pub use budget::Budget;
pub use error::{Error, Result};
pub use launcher::Launcher;
pub use select::CompilerCache;
pub use settings::{Choice, Distributor, Settings, Tool};
pub use statistics::Statistics;
pub use tally::{Compiles, Tally};

pub(crate) use budget::SLOTS_VARIABLE;
pub(crate) use launcher_settings::{DIRECTORY, RECACHE_SUFFIX};
