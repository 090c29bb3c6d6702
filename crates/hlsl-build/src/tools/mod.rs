//! Whether the programs that a build needs are there, and work. Nothing here
//! writes outside a temporary directory.
//!
//! ```
//! use hlsl_build::tools::Program;
//!
//! let env = hlsl_fs::Environment::from_env();
//! assert!(Program::find("git", &env)?.is_at_least("2.0"));
//! assert!(Program::find("no-such-program", &env).is_err());
//! # Ok::<(), hlsl_build::tools::Fault>(())
//! ```

mod program;
mod requirement;
mod suite_needs;
mod trial;

use camino::{Utf8Path, Utf8PathBuf};

pub use program::Program;
pub(crate) use program::run;
pub use requirement::required_cmake;
pub use suite_needs::{SuiteNeeds, Unmet};
pub use trial::{Python, Trial, check_spirv};

/// What is wrong with a tool.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Fault {
    #[error("not found")]
    Missing,
    #[error("{program} does not work: {cause}")]
    #[non_exhaustive]
    Broken { program: Utf8PathBuf, cause: String },
}

/// The bytes that can still be written to the disk of a directory.
pub fn free_space(dir: &Utf8Path) -> std::io::Result<u64> {
    fs4::available_space(dir)
}
