//! Plans a build of the workspace's DXC, shows the plan, and runs it. It builds
//! in `build-example`, so the checkout's own tree is left as it is.
//!
//! `cargo run --example run-build [DIRECTORY [TARGET]]`

use std::io::{self, Write};
use std::process::ExitCode;

use camino::Utf8Path;
use hd_examples::Result;
use hlsl_build::{Configuration, Event, Placeholder, Placeholders, Planner, Refresh, Runner};
use hlsl_build::{State, Template, TemplateName, Tree};
use hlsl_fs::Environment;
use hlsl_worktree::{Kind, Workspace};

fn build(dir: &Utf8Path, env: &Environment) -> Result {
    let target = std::env::args().nth(2).unwrap_or("dxc".into());
    let workspace = Workspace::discover(dir, env)?;
    let dxc = workspace
        .root_checkout(Kind::Dxc)
        .ok_or("there is no DXC checkout")?;
    dxc.fill_submodules(env)?;

    let values = Placeholders::default()
        .with(Placeholder::DxcSrc, dxc.path())
        .with(Placeholder::BuildType, "Release");
    let template = Template::built_in(TemplateName::Dxc, env);
    let configuration = Configuration::new(dxc.path(), &template, &values)?;

    // With the workspace's own lock file, this and `hd` wait for each other.
    let build_dir = dxc.path().join("build-example");
    dxc.exclude_path(&build_dir)?;
    workspace.create_state_dir()?;
    let tree = Tree::new(&build_dir, dxc.path(), workspace.lock_file(&build_dir));
    let runner = Runner::new("the run-build example", |event| {
        if let Event::Output(_, bytes) = event {
            let _ = io::stderr().write_all(bytes);
        }
    });
    let _turn = runner.lock(&tree)?;

    let tracked = |dir: &Utf8Path| dxc.has_tracked_files(dir, env).map_err(io::Error::other);
    let planner = Planner::new(&tree, env, &tracked);
    let mut plan = planner.configure(&configuration, Refresh::IfStale)?;
    plan.push(planner.build(&[target]));
    for step in &plan {
        println!("plan: {}", step.reason());
    }
    runner.run_all(plan, env)?;
    println!("{build_dir} is {}", State::of(&build_dir));
    Ok(())
}

fn main() -> ExitCode {
    hd_examples::run(build, |sample| sample.root().into())
}
