//! Adds the block that an old CodeGraph needs to a checkout's `.gitignore`,
//! hides it from git, and puts the file back as it was.
//!
//! `cargo run --example hide-gitignore [DIRECTORY]`

use std::process::ExitCode;

use camino::Utf8Path;
use hd_examples::Result;
use hd_testkit::Repo;
use hlsl_codegraph::gitignore;
use hlsl_fs::Environment;
use hlsl_worktree::{Kind, Workspace};

fn hide_and_restore(dir: &Utf8Path, env: &Environment) -> Result {
    let workspace = Workspace::discover(dir, env)?;
    let worktree = workspace
        .containing(dir)
        .or(workspace.root_checkout(Kind::Llvm));
    let worktree = worktree.ok_or("there is no checkout here")?;
    if gitignore::needs_restoring(worktree, env)? {
        return Err("this .gitignore is hidden already, and is left so".into());
    }
    let show = |when: &str| -> Result {
        let status = gitignore::status(worktree, env)?;
        let changes = worktree.run_git(&["status", "--short", ".gitignore"], env)?;
        let (block, hidden) = (status.block, status.hidden);
        println!("{when}: block {block}, hidden {hidden}, git status {changes:?}");
        Ok(())
    };

    gitignore::hide(worktree, env, &())?;
    show("added")?;
    // A rebase would go here.
    gitignore::lifted(worktree, env, &(), || show("lifted"))??;
    show("put back")?;
    gitignore::restore(worktree, env, &())?;
    show("restored")
}

fn main() -> ExitCode {
    hd_examples::run(hide_and_restore, |sample| sample.checkout(Repo::Llvm))
}
