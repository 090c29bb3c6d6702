//! Which LLVM does this directory build against, and why?
//!
//! `cargo run --example resolve [DIRECTORY]`

use std::process::ExitCode;

use camino::Utf8Path;
use hd_examples::Result;
use hd_testkit::Repo;
use hlsl_fs::Environment;
use hlsl_resolve::Resolver;
use hlsl_worktree::{Kind, Workspace};

fn resolve(dir: &Utf8Path, env: &Environment) -> Result {
    let workspace = Workspace::discover(dir, env)?;
    let resolver = Resolver::new(&workspace, env, dir);
    let target = resolver.target(None)?;
    let llvm = resolver.dependency(&target, Kind::Llvm)?;
    let llvm = llvm.ok_or("there is no LLVM to build against")?;
    println!("{} builds against {}", target.name(), llvm.value);
    println!("source: {}", llvm.source);
    Ok(())
}

fn main() -> ExitCode {
    hd_examples::run(resolve, |sample| {
        sample.add_worktree(Repo::Llvm, "texture-store");
        sample.add_worktree(Repo::Offload, "texture-store")
    })
}
