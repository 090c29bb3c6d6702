//! Builds a worktree, draws a bar from the engine's events, and cancels the build
//! after a number of Ninja's jobs.
//!
//! `cargo run --example progress-and-cancel [DIRECTORY [JOBS]]`

use std::process::ExitCode;

use camino::Utf8Path;
use hd_examples::Result;
use hd_testkit::Repo;
use hlsl_engine::{BuildRequest, CancelToken, Engine, Environment, Error, Event};

const BAR_WIDTH: usize = 20;

fn build(dir: &Utf8Path, env: &Environment) -> Result {
    let most_jobs: u32 = std::env::args().nth(2).map_or(Ok(1), |it| it.parse())?;
    let stop = CancelToken::default();
    let engine = Engine::new(dir, env.clone())
        .with_cancel_token(stop.clone())
        .on_event(move |event| match event {
            Event::Step { step, .. } => println!("{}", step.reason),
            Event::Waiting { what, .. } => println!("waiting for {what}"),
            Event::Progress { done, total, .. } => {
                let bar = "#".repeat(BAR_WIDTH * done as usize / total.max(1) as usize);
                println!("[{bar:BAR_WIDTH$}] {done} of {total}");
                // Any thread may do this, such as one that waits for Ctrl-C.
                if done >= most_jobs {
                    stop.cancel();
                }
            }
            _ => {}
        });

    match engine.plan_build(&BuildRequest::default(), &[])?.run() {
        Ok(build_dir) => println!("built {build_dir}"),
        Err(Error::Interrupted) => println!("cancelled; the next build goes on from here"),
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

fn main() -> ExitCode {
    hd_examples::run(build, |sample| sample.checkout(Repo::Offload))
}
