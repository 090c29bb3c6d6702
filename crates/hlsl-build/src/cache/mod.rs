//! One compiler cache for all worktrees.
//!
//! Absolute paths in a compile command make ccache and sccache miss in a second
//! worktree. Each build tree therefore gets a [`Launcher`], a small script that
//! makes those paths relative before the cache sees them, and absolute again in
//! diagnostics.
//!
//! ```
//! use hlsl_build::cache::{CompilerCache, Settings};
//! # fn main() -> Result<(), hlsl_build::cache::Error> {
//! let env = hlsl_fs::Environment::from_env();
//! let mut arguments = vec!["-GNinja".to_owned()];
//! let cache = CompilerCache::select(&Settings::default(), &arguments, &env)?;
//! let launcher = cache.launcher("/ws/llvm-project".into(), "/ws/llvm-project/build".into());
//! arguments.extend(launcher.cmake_arguments());
//! // Then `launcher.install()`, before CMake and before each Ninja.
//! # Ok(())
//! # }
//! ```

mod error;
mod launcher;
mod select;
mod settings;
mod statistics;
mod tally;
mod variables;

pub use error::{Error, Result};
pub use launcher::Launcher;
pub use select::CompilerCache;
pub use settings::{Choice, Distributor, Settings, Tool};
pub use statistics::Statistics;
pub use tally::{Compiles, Tally};

/// The directory in a build tree that holds the launcher, its link and its logs.
/// `launcher.sh` spells it too.
const DIRECTORY: &str = "hd-cache";

/// The value that the last `-D` among `arguments` gives a CMake variable.
pub(crate) fn defined<'a>(arguments: &'a [String], variable: &str) -> Option<&'a str> {
    arguments
        .iter()
        .enumerate()
        .rev()
        .find_map(|(at, argument)| {
            let detached = at > 0 && arguments[at - 1] == "-D";
            let definition = argument.strip_prefix(if detached { "" } else { "-D" })?;
            let (name, value) = definition.split_once('=')?;
            (name.split(':').next() == Some(variable)).then_some(value)
        })
}
