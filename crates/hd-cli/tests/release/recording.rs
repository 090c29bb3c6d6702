//! Which `hd` runs. With `HD_RELEASE` set to the release's binary, the tests
//! first record their fixtures from it.

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Run, Sample};

pub fn is_on() -> bool {
    std::env::var_os("HD_RELEASE").is_some()
}

pub fn fixture(name: &str) -> Utf8PathBuf {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release/fixtures");
    Utf8Path::new(fixtures).join(name)
}

/// Prepares a command `line`, which may start with variables, to run in `dir`
/// of the workspace.
pub fn hd(sample: &Sample, dir: &str, line: &str) -> Run {
    let program = std::env::var_os("HD_RELEASE").unwrap_or(env!("CARGO_BIN_EXE_hd").into());
    let mut run = sample.run(program, sample.root().join(dir).components().as_path());
    let mut words = line.split_whitespace().peekable();
    while let Some(variable) = words.next_if(|word| word.starts_with("HLSL_")) {
        let (name, value) = variable.split_once('=').unwrap();
        run = run.env(name, value);
    }
    run.args(words)
}

pub const ROOT: &str = "";
pub const LLVM: &str = "llvm-project";
pub const DXC: &str = "DirectXShaderCompiler";
pub const OFFLOAD: &str = "offload-test-suite";
pub const GOLDEN: &str = "offload-golden-images";
