//! Lists every worktree of the workspace around a directory.
//!
//! `cargo run --example list-worktrees [DIRECTORY]`

use std::process::ExitCode;

use camino::Utf8Path;
use hd_examples::Result;
use hd_testkit::Repo;
use hlsl_fs::Environment;
use hlsl_worktree::Workspace;

fn list(dir: &Utf8Path, env: &Environment) -> Result {
    for worktree in Workspace::discover(dir, env)?.worktrees() {
        let branch = worktree.branch().unwrap_or("(detached)");
        println!("{:8} {:32} {branch}", worktree.kind(), worktree.name());
        if let Some(breakage) = worktree.breakage() {
            println!("  broken: {breakage}");
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    hd_examples::run(list, |sample| {
        sample.add_worktree(Repo::Llvm, "users/me/fix")
    })
}
