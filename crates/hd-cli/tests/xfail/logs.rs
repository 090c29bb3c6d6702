//! A log is a RUN, for every command that takes one.

use hd_testkit::{Outcome, Repo, Sample, hd, write};
use serde_json::Value;

use crate::{as_job, console};

fn results(document: &Value) -> Vec<[&Value; 4]> {
    let tests = document["tests"].as_array().unwrap().iter();
    Vec::from_iter(tests.map(|it| ["name", "status", "stage", "message"].map(|key| &it[key])))
}

#[test]
fn a_log_reads_as_the_report_does_wherever_it_is() {
    let sample = Sample::new();
    let (offload, outside) = (sample.checkout(Repo::Offload), sample.dir());
    sample.add_test(&offload, "Bugs/a.test", Outcome::FailsToCompare);
    hd!(sample, offload, "test", "clang-vk").exits(1);
    let (recorded, log) = (
        hd!(sample, offload, "show").json(),
        console(&sample, &offload, &["-a"]),
    );
    write(outside.join("ci.log"), as_job("amd", &log));
    // In a checkout, where a path could also mean that worktree.
    write(offload.join("logs/0_amd.txt"), &log);
    hd!(sample, offload, "test", "clang-vk", "Basic").ok();
    for shown in [
        hd!(sample, outside, "show", "ci.log"),
        hd!(sample, outside, "show", "-").stdin(&log),
        hd!(sample, offload, "show", "./logs"),
    ] {
        let shown = shown.json();
        assert_eq!(results(&shown), results(&recorded));
        assert_eq!(shown["state"], "complete");
    }
    assert_eq!(hd!(sample, offload, "show", "./test").json()["run"], 2);
    hd!(sample, outside, "show", "ci.log", "a.test")
        .ok()
        .says("Buf[0] expected 4, got 5");

    let judged = || hd!(sample, offload, "test", "clang-vk", "--baseline", "logs");
    judged().ok().says("1 still failing");
    sample.plant_regression(sample.checkout(Repo::Llvm));
    judged().exits(1).says("Regressed (1)");
}

#[test]
fn what_a_log_cannot_show_is_no_clean_verdict() {
    let sample = Sample::new();
    let (offload, outside) = (sample.checkout(Repo::Offload), sample.dir());
    sample.add_test(&offload, "Bugs/a.test", Outcome::PassesUnexpectedly);
    hd!(sample, offload, "test", "clang-vk").exits(1);
    let xunit = outside.join("xunit.xml");
    let whole = console(
        &sample,
        &offload,
        &["-v", "--xunit-xml-output", xunit.as_str()],
    );
    write(outside.join("whole"), &whole);
    write(
        outside.join("cut"),
        &whole[..whole.find("(7 of 7)").unwrap()],
    );
    write(
        outside.join("succinct"),
        console(&sample, &offload, &["-sv"]),
    );
    let diff = |a, b| hd!(sample, outside, "diff", a, b);
    diff("whole", "cut").exits(1).says("cut short");
    // xunit's PASS may be an XFAIL, and its FAIL an XPASS.
    for (a, b) in [("xunit.xml", "whole"), ("whole", "xunit.xml")] {
        diff(a, b)
            .ok()
            .says("xunit does not tell")
            .never_says("changed");
    }

    sample.add_test(&offload, "Basic/add.test", Outcome::FailsToRun);
    sample.add_test(&offload, "Bugs/a.test", Outcome::FailsToRun);
    let later = console(&sample, &offload, &["-v"]);
    write(outside.join("later"), &later);
    diff("xunit.xml", "later").exits(1).says("2 regressed");
    sample.add_test(&offload, "Bugs/a.test", Outcome::PassesUnexpectedly);
    write(outside.join("later"), console(&sample, &offload, &["-v"]));
    diff("succinct", "later")
        .exits(1)
        .says("does not name the tests that passed");

    write(
        outside.join("both"),
        as_job("amd-clang-vk", &whole) + &as_job("intel-clang-vk", &later),
    );
    diff("both", "whole").exits(2).says("both#amd-clang-vk");
    diff("both#amd", "both#intel").exits(1).says("2 regressed");
    let table = hd!(sample, outside, "compare", "--runs", "both", "--json")
        .exits(1)
        .json();
    assert_eq!(table["columns"][1]["label"], "intel-clang-vk");
}
