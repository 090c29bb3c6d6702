//! The offload suite's lint, which runs as each of its files compiles.
//!
//! Only clang-tidy can say whether it reads the suite's configuration. So it is
//! asked as a configure is planned, and the answer goes to CMake alone: the tree
//! still counts as configured with what was asked for.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use crate::Configuration;
use crate::configuration::OFFLOAD_SOURCE_VARIABLE;
use crate::tools::{Fault, run};

const OPTION: &str = "OFFLOADTEST_USE_CLANG_TIDY";
const PROGRAM: &str = "CLANG_TIDY";

/// Names an empty precompiled header after the real one, which only the very
/// compiler that made it can read.
const WITHOUT_PRECOMPILED_HEADER: &str =
    "--extra-arg=-Xclang;--extra-arg=-include-pch;--extra-arg=-Xclang;--extra-arg=";

impl Configuration {
    /// Whether a standalone suite lints with the clang-tidy of the distribution in
    /// `prefix`. It is given that one when it wants the lint, and `PATH` has none.
    pub fn take_clang_tidy_from(&mut self, prefix: &Utf8Path, env: &Environment) -> bool {
        let own = Self::clang_tidy_in(prefix);
        if self.is_on(OPTION) && !self.is_on(PROGRAM) && env.which("clang-tidy").is_none() {
            self.arguments.define(PROGRAM, own.as_str());
        }
        (self.arguments.words().iter()).any(|word| word.contains(own.as_str()))
    }

    /// Where a distribution has clang-tidy, if it has it.
    pub fn clang_tidy_in(prefix: &Utf8Path) -> Utf8PathBuf {
        let path = prefix.join(format!("bin/clang-tidy{}", std::env::consts::EXE_SUFFIX));
        // CMake would read a backslash as an escape.
        path.as_str().replace(std::path::MAIN_SEPARATOR, "/").into()
    }
}

/// Adds to CMake's command line what makes the lint work in an LLVM tree, or else
/// turns it off and says why.
pub(crate) fn adapt(
    argv: &mut Vec<String>,
    wanted: &Configuration,
    env: &Environment,
) -> Option<String> {
    let suite = wanted.arguments.value(OFFLOAD_SOURCE_VARIABLE);
    let suite = suite.filter(|_| wanted.is_on(OPTION))?;
    let program = env.which(wanted.arguments.value(PROGRAM).unwrap_or("clang-tidy"))?;
    let config = Utf8Path::new(suite).join(".clang-tidy");
    let arguments = [format!("--config-file={config}"), "--list-checks".into()];
    if config.exists()
        && !wanted.is_remembered(OPTION)
        && let Err(Fault::Broken { cause, .. }) = run(&program, env, |it| it.args(arguments))
    {
        argv.push(format!("-D{OPTION}=OFF"));
        return Some(format!(
            "no lint, as {program} rejects the suite's .clang-tidy ({cause})"
        ));
    }
    if !wanted.is_on("CMAKE_DISABLE_PRECOMPILE_HEADERS") && !wanted.is_on("CLANG_TIDY_ARGS") {
        argv.push(format!("-DCLANG_TIDY_ARGS={WITHOUT_PRECOMPILED_HEADER}"));
    }
    None
}
