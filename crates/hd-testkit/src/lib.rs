#![doc = include_str!("../README.md")]

mod edit;
mod files;
mod gate;
mod git;
mod journal;
mod layouts;
mod machine;
mod output;
mod projects;
mod run;
mod running;
mod sample;
mod template;
mod visual_studio;

pub use edit::Outcome;
pub use files::{Snapshot, copy_tree, read, write, write_program};
pub use gate::{Arrival, Gate, Point};
pub use journal::Ran;
pub use layouts::Layout;
pub use machine::{LLVM_PREFIX, codegraph, require_sh, tool};
pub use output::Output;
pub use projects::Repo;
pub use run::Run;
pub use running::{Running, wait_until};
pub use sample::{Builder, Sample};
pub use visual_studio::VisualStudioStandIn;

/// Prepares the `hd` under test: `hd!(sample, directory, arguments…)`.
///
/// Each argument is anything that is `AsRef<OsStr>`. Cargo names the binary
/// only to the integration tests of `hd-cli`, so this works only there.
#[macro_export]
macro_rules! hd {
    ($sample:expr, $directory:expr $(, $argument:expr)* $(,)?) => {
        $sample.run(env!("CARGO_BIN_EXE_hd"), &$directory)$(.arg(&$argument))*
    };
}
