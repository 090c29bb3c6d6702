//! What the recipes share: taking a real directory, or making a sample one.

use std::process::ExitCode;

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::Sample;
use hlsl_fs::Environment;

/// The result of a recipe.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs a recipe in the directory that the first argument names. With no
/// argument it makes a temporary sample workspace, in which `prepare` picks one.
pub fn run(
    recipe: impl FnOnce(&Utf8Path, &Environment) -> Result,
    prepare: impl FnOnce(&Sample) -> Utf8PathBuf,
) -> ExitCode {
    finish(match std::env::args_os().nth(1) {
        Some(dir) => hlsl_fs::canonicalize(dir)
            .map_err(Into::into)
            .and_then(|dir| recipe(&dir, &Environment::from_env())),
        None => {
            let sample = Sample::new();
            recipe(&prepare(&sample), sample.env())
        }
    })
}

/// Prints an error as a sentence, which returning it from `main` would not.
pub fn finish(outcome: Result) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
