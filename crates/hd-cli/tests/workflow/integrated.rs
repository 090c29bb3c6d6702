//! The suite as LLVM's external project.

use hd_testkit::{Outcome, Point, Repo, Sample, hd};

use crate::reading::{ONE_TEST, compiler_of, installed_clang, results};

#[test]
fn two_offload_worktrees_take_turns_and_each_runs_its_own_tests() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let mut displaced = None;
    let worktrees = ["a", "b"].map(|name| (name, sample.add_worktree(Repo::Offload, name)));
    for (name, offload) in &worktrees {
        sample.add_test(offload, &format!("Own/{name}.test"), Outcome::Passes);
        sample.set_label(offload, name);
        hd!(sample, offload, "link", "--mode", "integrated").ok();
    }
    for (name, offload) in worktrees.iter().cycle().take(3) {
        let output = hd!(sample, offload, "test", "clang-vk", "Own", "--json").ok();
        assert_eq!(
            results(&output.json()),
            [format!("clang-vk Own/{name}.test PASS")]
        );
        let journal = sample.take_journal();
        assert_eq!(journal[0].program, llvm.join("build/bin/clang"));
        assert_eq!(journal[1].label, *name);
        if let Some(other) = displaced.replace(offload.file_name().unwrap()) {
            output.says(other);
        }
        assert!(!offload.join("build").exists());
    }
    assert!(!llvm.join("build-dist").exists());
}

#[test]
fn a_turn_is_not_taken_from_under_running_tests() {
    let sample = Sample::new();
    let [a, b] = ["a", "b"].map(|name| sample.add_worktree(Repo::Offload, name));
    let test = |offload| {
        hd!(sample, offload)
            .args(ONE_TEST)
            .args(["--mode", "integrated"])
            .spawn()
    };
    let gate = sample.gate(Point::Test);
    let mut first = test(&a);
    gate.wait_under(&mut first);
    let mut second = test(&b);
    second.wait_for_stderr("aiting");
    gate.open();
    first.wait().ok();
    second.wait().ok();
    let suites: Vec<_> = sample
        .take_journal()
        .into_iter()
        .map(|ran| ran.suite_source)
        .collect();
    assert_eq!(suites, [&a, &a, &b, &b].map(|offload| offload.join("test")));
}

#[test]
fn the_mode_can_be_changed_back_and_forth() {
    let sample = Sample::new();
    let [llvm, _, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    let clang = |flags: &[&str]| {
        compiler_of(&sample, hd!(sample, offload).args(ONE_TEST).args(flags)).program
    };
    assert_eq!(
        clang(&["--mode", "integrated"]),
        llvm.join("build/bin/clang")
    );
    assert_eq!(
        hd!(sample, offload, "info").json()["build_dir"],
        llvm.join("build").as_str()
    );
    assert_eq!(clang(&[]), llvm.join("build/bin/clang"));
    assert_eq!(clang(&["--mode", "standalone"]), installed_clang(&llvm));
}
