//! `hd xfail suggest`.

use hd_testkit::{Outcome, Point, Repo, Sample, Snapshot, hd, read, write};

use crate::{ISSUE, as_job, console};

#[test]
fn applying_the_suggestion_makes_the_run_green() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    sample.add_test(&offload, "Bugs/new.test", Outcome::FailsToCompare);
    sample.add_test(&offload, "Bugs/fixed.test", Outcome::PassesUnexpectedly);
    // Given only files, lit is not asked for the features as a matter of course.
    let test = || {
        hd!(
            sample,
            offload,
            "test",
            "clang-vk",
            "Bugs/new.test",
            "Bugs/fixed.test"
        )
    };
    test().exits(1);
    let suggest = || hd!(sample, offload, "xfail", "suggest", "1");
    let before = Snapshot::of(&offload);
    insta::assert_snapshot!("suggestions", suggest().ok().stdout);
    suggest().args(["--apply", "--dry-run"]).ok();
    before.assert_unchanged();

    suggest()
        .args(["--apply", "--bug", ISSUE])
        .ok()
        .says("2 tests changed");
    assert!(read(offload.join("test/Bugs/new.test")).contains(ISSUE));
    test().ok();
    suggest().arg("2").ok().says("No test to change");
}

#[test]
fn local_runs_and_ci_logs_count_together_and_a_flaky_test_gets_nothing() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    hd!(sample, offload, "test", "clang-vk").ok();
    let passing = console(&sample, &offload, &["-v"]);
    sample.hook(Point::Test, "exit 1");
    let failing = console(&sample, &offload, &["-v"]);
    let jobs = [("amd", &failing), ("intel", &passing), ("nvidia", &passing)];
    let log = sample.dir().join("ci.log");
    write(
        &log,
        jobs.map(|(gpu, text)| as_job(&format!("windows-{gpu}-clang-vk"), text))
            .concat(),
    );
    let suggestion = |runs: &[&str]| {
        let document = hd!(sample, offload, "xfail", "suggest").args(runs).json();
        assert_eq!(document["suggestions"][0]["test"], "Basic/add.test");
        document["suggestions"][0].clone()
    };
    let proposed = suggestion(&["1", log.as_str()]);
    assert_eq!(
        proposed["changes"][0]["condition"],
        "Clang && Vulkan && AMD"
    );

    hd!(sample, offload, "test", "clang-vk").exits(1);
    let flaky = suggestion(&["1", "2"]);
    assert_eq!(flaky["obstacles"][0]["kind"], "flaky");
    assert_eq!(flaky["changes"], serde_json::json!([]));
}
