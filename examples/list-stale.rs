//! Lists each build tree that must be configured again, and why. It changes nothing.
//!
//! `cargo run --example list-stale [DIRECTORY]`

use std::process::ExitCode;

use camino::{Utf8Path, Utf8PathBuf};
use hd_examples::Result;
use hd_testkit::{Repo, Sample, write};
use hlsl_engine::{BuildRequest, Engine, Environment, Sizes, Target};

fn list(dir: &Utf8Path, env: &Environment) -> Result {
    let engine = Engine::new(dir, env.clone());
    for status in engine.list(None, Sizes::LeftOut)?.worktrees {
        let mut target = Target::default();
        target.spec = Some(status.worktree.path().to_string());
        let (name, info) = (status.worktree.name(), engine.info(&target)?);
        for problem in info.problems {
            println!("{name} cannot be built: {problem}");
        }
        if let Some(why) = info.tree.stale_because {
            println!("{name} is stale: {why}");
        }
    }
    Ok(())
}

/// Configures two of the sample's trees, then changes a setting of one.
fn change_a_setting(sample: &Sample) -> Utf8PathBuf {
    for repo in [Repo::Dxc, Repo::Llvm] {
        let engine = Engine::new(sample.checkout(repo), sample.env().clone());
        let plan = engine.plan_configure(&BuildRequest::default(), &[]);
        plan.and_then(|plan| plan.run()).unwrap();
    }
    let settings = "[cmake.dxc]\nextra = ['-DNEW_OPTION=ON']";
    write(sample.root().join("hd.toml"), settings);
    sample.root().into()
}

fn main() -> ExitCode {
    hd_examples::run(list, change_a_setting)
}
