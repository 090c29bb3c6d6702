//! Fills the built-in `llvm` template with the checkouts in the workspace root.
//! An argument whose placeholder has no value is dropped.
//!
//! `cargo run --example expand-template [DIRECTORY]`

use std::process::ExitCode;

use camino::Utf8Path;
use hd_examples::Result;
use hlsl_build::{Placeholder, Placeholders, Template, TemplateName};
use hlsl_fs::Environment;
use hlsl_worktree::{Kind, Workspace};

fn expand(dir: &Utf8Path, env: &Environment) -> Result {
    let workspace = Workspace::discover(dir, env)?;
    let mut values = Placeholders::default().with(Placeholder::BuildType, "Debug");
    for (placeholder, kind) in [
        (Placeholder::LlvmSrc, Kind::Llvm),
        (Placeholder::OffloadSrc, Kind::Offload),
        (Placeholder::GoldenDir, Kind::Golden),
    ] {
        if let Some(checkout) = workspace.root_checkout(kind) {
            values = values.with(placeholder, checkout.path());
        }
    }
    for word in Template::built_in(TemplateName::Llvm, env)
        .expand(&values)
        .words()
    {
        println!("{word}");
    }
    Ok(())
}

fn main() -> ExitCode {
    hd_examples::run(expand, |sample| sample.root().into())
}
