//! Every command, flag and listed value of the release is still understood.

use hd_testkit::{Sample, read};

use crate::recording::{ROOT, fixture, hd};

#[test]
fn every_released_command_line_is_understood() {
    let sample = Sample::builder().upstreams_only().build();
    // Arguments are checked from left to right, so help means that all were taken.
    let parse = |line: &str| hd(&sample, ROOT, line).arg("--help").output();
    for wrong in ["ls --size", "ls --in", "ls --sizes=1", "completions sh"] {
        parse(wrong).exits(2);
    }
    let lines = read(fixture("command-lines.txt"));
    let lines = lines.lines().filter(|line| !line.is_empty());
    let refused: Vec<_> = lines.filter(|line| !parse(line).status.success()).collect();
    assert!(refused.is_empty(), "no longer understood: {refused:#?}");

    for line in ["--version", "-V", "help", "help test"] {
        hd(&sample, ROOT, line).ok().says("hd ");
    }
}
