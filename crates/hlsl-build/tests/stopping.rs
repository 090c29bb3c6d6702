//! Why a build failed, and cancelling one, with the real Ninja and lit.

#![cfg(unix)]

use std::cell::Cell;

use hd_testkit::{Point, Repo, Sample, write};
use hlsl_build::lit::Ending;
use hlsl_build::{Cause, Error, Event, Planner, Runner, Tree};

const ALARMS: &str = "ninja: build stopped: interrupted by user.
  interrupted by user, skipping remaining tests
No space left on device
ninja: error: unknown target 'x'
FAILED: a.o
cc
Killed";

fn tree_of(sample: &Sample, repo: Repo) -> Tree {
    let sources = sample.checkout(repo);
    Tree::new(sources.join("build"), &sources, sample.dir().join("lock"))
}

fn build(sample: &Sample, tree: &Tree, runner: &Runner, target: &str) -> Result<String, Error> {
    let step = Planner::new(tree, sample.env(), &|_| Ok(false)).build(&[target.into()]);
    runner.run(step, sample.env())
}

/// A tree whose one target, `job`, runs `script`.
fn tree_with_job(sample: &Sample, script: &str) -> Tree {
    let tree = tree_of(sample, Repo::Dxc);
    write(tree.dir().join("job.sh"), script);
    let rules = "rule run\n  command = exec sh job.sh\nbuild job: run\n";
    write(tree.dir().join("build.ninja"), rules);
    tree
}

#[test]
fn a_failed_build_names_its_cause() {
    let sample = Sample::builder().upstreams_only().build();
    let cause = |script, target| {
        let tree = tree_with_job(&sample, script);
        let failed = build(&sample, &tree, &Runner::new("a test", |_| ()), target);
        failed.unwrap_err().cause().unwrap()
    };
    assert_eq!(cause("false", "job"), Cause::Build);
    assert_eq!(cause("true", "other"), Cause::UnknownTarget);
    assert_eq!(cause("cat job.sh >/dev/full", "job"), Cause::DiskFull);
    assert_eq!(cause("kill -s KILL $PPID", "job"), Cause::Killed);
    assert_eq!(cause("kill -s INT $$", "job"), Cause::Killed);
    let starved = cause("echo Killed; false", "job");
    assert!(matches!(starved, Cause::OutOfMemory(job) if job.output == "job"));
    assert_eq!(Error::Interrupted.cause(), None);
}

#[test]
fn what_a_test_prints_decides_nothing() {
    let sample = Sample::new();
    let tree = tree_of(&sample, Repo::Llvm);
    let cmake = sample.run("cmake", sample.checkout(Repo::Llvm));
    let cmake = cmake.args(["-GNinja", "-Sllvm", "-Bbuild", "-DLLVM_LIT_ARGS=-sv"]);
    cmake.ok();
    sample.hook(Point::Test, &format!("echo \"{ALARMS}\"; false"));
    let runner = Runner::new("a test", |_| ());
    let error = build(&sample, &tree, &runner, "check-llvm").unwrap_err();
    let Error::Failed { output, .. } = &error else {
        panic!("{error}");
    };
    assert!(ALARMS.lines().all(|line| output.contains(line)), "{output}");
    assert_eq!(error.cause(), Some(Cause::Build));
    let (of_lit, _) = output.rsplit_once("FAILED: ").unwrap();
    assert_eq!(Ending::of(of_lit), Ending::Finished);
}

#[test]
#[cfg(target_os = "linux")]
fn cancelling_stops_a_job_that_ignores_sigint_and_its_orphan() {
    let sample = Sample::builder().upstreams_only().build();
    let script = "trap '' INT; echo $$ $(sleep 600 >&2 & echo $!) >new; mv new pids; sleep 600";
    let tree = tree_with_job(&sample, script);
    let pids = tree.dir().join("pids");
    let runner = Runner::new("a test", |_| ()).with_cancellation(|| pids.exists());
    let built = build(&sample, &tree, &runner, "job");
    assert!(matches!(built, Err(Error::Interrupted)));
    for pid in hd_testkit::read(&pids).split_whitespace() {
        let status = std::fs::read_to_string(format!("/proc/{pid}/status"));
        assert!(status.ok().is_none_or(|it| it.contains("State:\tZ")));
    }
}

#[test]
fn cancelling_ends_the_wait_for_a_tree() {
    let sample = Sample::builder().upstreams_only().build();
    let tree = tree_of(&sample, Repo::Dxc);
    let _held = Runner::new("first", |_| ()).lock(&tree).unwrap();
    let waits = Cell::new(false);
    let observer = |event: Event| waits.set(matches!(event, Event::Waiting(..)));
    let runner = Runner::new("second", observer).with_cancellation(|| waits.get());
    assert!(matches!(runner.lock(&tree), Err(Error::Interrupted)));
}
