//! Ctrl-C, kills, detached jobs and the budget.

use hd_testkit::{Point, Repo, Sample, hd, read, wait_until, write};

use crate::processes_of;

#[test]
fn ctrl_c_stops_every_child_and_keeps_the_run() {
    let sample = Sample::new();
    let (offload, gate) = (sample.checkout(Repo::Offload), sample.gate(Point::Test));
    let (console, cue) = (sample.dir().join("console.py"), sample.dir().join("cue"));
    write(&console, include_str!("console.py"));
    let test = hd!(sample, offload, "test", "clang-vk", "Basic/add.test");
    let mut running = test
        .under(["python", console.as_str(), cue.as_str()])
        .spawn();
    gate.wait_under(&mut running);
    write(cue, "");
    running.wait().exits(130);
    assert_eq!(processes_of(&sample), [""; 0]);
    assert_eq!(hd!(sample, offload, "show").json()["state"], "interrupted");
}

#[test]
fn a_job_holds_no_pipe_of_its_caller_and_is_lost_when_killed() {
    let sample = Sample::new();
    let (offload, gate) = (sample.checkout(Repo::Offload), sample.gate(Point::Test));
    let detach = hd!(sample, offload, "test", "clang-vk", "add.test", "--detach");
    // This reads to the end of both pipes, as an agent does.
    let id = detach.into_command().output().unwrap().stdout;
    let id = str::from_utf8(&id).unwrap().trim();
    gate.wait_for(1);
    hd!(sample, offload, "wait", "--timeout", "0").exits(124);

    let pid = read(sample.home().join(format!(".local/state/hd/jobs/{id}/pid")));
    sample
        .run("taskkill", &offload)
        .args(["/f", "/pid", &pid])
        .ok();
    let state = || hd!(sample, offload, "jobs").json()["jobs"][0]["state"].clone();
    wait_until("the job is lost", || state() == "lost");
    assert!(processes_of(&sample).contains(&"offloader.exe".into()));
    hd!(sample, offload, "stop", id).ok();
    assert_eq!(processes_of(&sample), [""; 0]);
}

#[test]
fn a_test_and_a_compile_share_the_budget() {
    let mut sample = Sample::new();
    sample.env_mut().set("HLSL_JOB_BUDGET", "1");
    let (offload, gate) = (sample.checkout(Repo::Offload), sample.gate(Point::Test));
    let mut test = hd!(sample, offload, "test", "clang-vk", "add.test").spawn();
    gate.wait_under(&mut test);
    let llvm = sample.add_worktree(Repo::Llvm, "other");
    let mut build = hd!(sample, llvm, "build", "FileCheck").spawn();
    build.wait_for_stderr("job-budget of 1");
    assert!(
        build.stderr().contains(r"held by offload-test-suite\build"),
        "{}",
        build.stderr()
    );
    assert!(!llvm.join("build/bin/FileCheck.exe").exists());
    gate.open();
    test.wait().ok();
    build.wait().ok();
}

#[test]
fn a_compile_error_comes_back_as_data() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    sample.set_buildable(&llvm, false);
    let failed = hd!(sample, llvm, "build", "clang", "--json")
        .exits(1)
        .json();
    let file = failed["error"]["diagnostics"][0]["file"].as_str();
    assert_eq!(
        file.map(camino::Utf8Path::new),
        Some(&*llvm.join("support/knobs.h")),
        "{failed:#}"
    );
}
