//! A bisection that is stopped, and what happens around one that runs.

use hd_testkit::{Point, Repo, Run, Running, Sample, hd, write};

use crate::history::{Untouched, grow};

/// Six commits of the offload suite, of which the second breaks a test.
fn broken_suite() -> (Sample, Vec<String>) {
    let sample = Sample::new();
    let ids = grow(&sample, Repo::Offload, 6, |n, upstream| {
        if n == 2 {
            sample.plant_regression(upstream);
        }
    });
    (sample, ids)
}

fn bisect(sample: &Sample, good: &str) -> Run {
    let offload = sample.checkout(Repo::Offload);
    hd!(
        sample, offload, "bisect", "offload", "--json", "--good", good, "--", "test", "clang-vk",
        "multiply"
    )
}

/// Starts the bisection, and holds it in the test of its `step`. Dropping the
/// file lets that test go on.
fn held_at(sample: &Sample, good: &str, step: usize) -> (Running, std::fs::File) {
    let (count, lock) = (sample.dir().join("count"), sample.dir().join("hold"));
    write(&count, "");
    let hold = std::fs::File::create(&lock).unwrap();
    hold.lock().unwrap();
    let script = format!(
        "printf . >>'{count}'; [ $(wc -c <'{count}') != {step} ] || flock -s '{lock}' true"
    );
    sample.hook(Point::Test, &script);
    let mut running = bisect(sample, good).spawn();
    running.wait_until("the step is reached", |_| {
        hd_testkit::read(&count).len() == step
    });
    (running, hold)
}

#[test]
fn it_resumes_after_a_kill_once_what_was_left_running_has_ended() {
    let (sample, ids) = broken_suite();
    let untouched = Untouched::of(&sample);
    let (killed, hold) = held_at(&sample, &ids[0], 3);
    bisect(&sample, &ids[0])
        .exits(2)
        .says("a bisection is running");
    hd!(sample, sample.root(), "bisect", "--reset")
        .exits(2)
        .says("a bisection is running");
    hd!(sample, sample.root(), "ls")
        .ok()
        .never_says(".hlsl-dev");
    killed.signal("KILL");
    killed.wait();

    let mut resumed = bisect(&sample, &ids[0]).spawn();
    resumed.wait_for_stderr("killed command left running");
    drop(hold);
    let output = resumed.wait().ok().says("resuming after step 2");
    assert_eq!(output.never_says("step 2,").json()["first_bad"], ids[2]);
    untouched.check();
}

#[test]
fn an_interrupted_step_has_no_verdict_and_changed_inputs_void_the_others() {
    let (sample, ids) = broken_suite();
    let stop_at = |step| {
        let (stopped, _hold) = held_at(&sample, &ids[0], step);
        stopped.signal("TERM");
        stopped.wait().exits(143).says("resumes")
    };

    stop_at(2).says("is bad");
    stop_at(1)
        .says("resuming after step 1")
        .never_says("is good");
    sample.set_label(sample.checkout(Repo::Llvm), "edited");
    let untouched = Untouched::of(&sample);
    stop_at(1).says("starting over").says("step 1,");
    assert_eq!(sample.last_compiler().label, "edited");

    let reset = || hd!(sample, sample.root(), "bisect", "--reset");
    assert_eq!(reset().arg("llvm").json()["removed"], serde_json::json!([]));
    assert!(reset().arg("--dry-run").json()["steps"][0].is_object());
    assert!(reset().json()["removed"][0].is_string());
    untouched.check();
}

#[test]
fn the_user_may_go_on_editing_but_a_borrowed_distribution_must_not_change() {
    let (sample, ids) = broken_suite();
    let llvm = sample.checkout(Repo::Llvm);
    let (running, hold) = held_at(&sample, &ids[0], 1);
    sample.plant_regression(&llvm);
    drop(hold);
    assert_eq!(running.wait().ok().json()["first_bad"], ids[2]);

    hd!(sample, llvm, "dist").ok();
    let (running, hold) = held_at(&sample, &ids[0], 1);
    write(llvm.join("build-dist/install/bin/new-tool"), "");
    drop(hold);
    running.wait().exits(1).says("has changed");
}
