//! Interruptions, two at once, removal, and a damaged list.

use hd_testkit::{Point, Repo, Run, Running, Sample, hd, write};

use crate::channel::{lacking_ninja, prefixes, store};

fn bootstrap(sample: &Sample) -> Run {
    hd!(sample, sample.root(), "bootstrap", "--only", "ninja")
}

/// A bootstrap whose micromamba has half filled a prefix, and waits.
fn held_bootstrap(sample: &Sample) -> Running {
    let held = sample.dir().join("held");
    write(sample.dir().join("hold"), "");
    let _ = std::fs::remove_file(&held);
    let mut running = bootstrap(sample).spawn();
    running.wait_until("micromamba is held", |_| held.exists());
    running
}

fn release(sample: &Sample) {
    std::fs::remove_file(sample.dir().join("hold")).unwrap();
}

#[test]
fn an_interrupted_or_killed_one_offers_nothing_and_the_next_finishes() {
    let sample = lacking_ninja();
    let stopped = held_bootstrap(&sample);
    stopped.signal("TERM");
    stopped.wait().exits(143);
    assert_eq!(prefixes(&sample), [""; 0]);

    let killed = held_bootstrap(&sample);
    killed.signal("KILL");
    killed.wait();
    let half = prefixes(&sample).remove(0);
    hd!(sample, sample.root(), "doctor").exits(1).says("spoilt");
    release(&sample);
    bootstrap(&sample).ok().says("installed");
    hd!(sample, sample.root(), "doctor").ok();
    assert!(!half.exists());
}

#[test]
fn the_second_of_two_waits_and_finds_nothing_to_do() {
    let sample = lacking_ninja();
    let first = held_bootstrap(&sample);
    let mut second = bootstrap(&sample).spawn();
    second.wait_for_stderr(&first.id().to_string());
    release(&sample);
    first.wait().ok().says("installed");
    second.wait().ok().says("up to date");
    assert_eq!(prefixes(&sample).len(), 1);
}

#[test]
fn removal_waits_for_a_build_and_leaves_its_tree_stale() {
    let sample = lacking_ninja();
    let dxc = sample.checkout(Repo::Dxc);
    let remove = || hd!(sample, dxc, "bootstrap", "--remove");
    remove().ok().says("nothing to remove");
    assert!(!store(&sample).exists());
    bootstrap(&sample).ok();
    remove().arg("--dry-run").ok().says("would remove ninja");

    let gate = sample.gate(Point::Build);
    let mut build = hd!(sample, dxc, "build", "gate").spawn();
    gate.wait_under(&mut build);
    let mut removal = remove().spawn();
    removal.wait_for_stderr("hd build gate");
    assert_eq!(prefixes(&sample).len(), 1);
    gate.open();
    build.wait().ok();
    removal.wait().ok().says("removed");
    assert_eq!(prefixes(&sample), [""; 0]);

    std::fs::remove_file(sample.bin().join("ninja")).unwrap();
    hd!(sample, dxc, "build")
        .ok()
        .says("its tools changed: ninja");
}

#[test]
fn a_damaged_list_stops_builds_until_bootstrap_mends_it() {
    let sample = lacking_ninja();
    let dxc = sample.checkout(Repo::Dxc);
    bootstrap(&sample).ok();
    write(store(&sample).join("tools.json"), "{\"version\": 1, \"too");
    hd!(sample, dxc, "ls").ok();
    hd!(sample, dxc, "doctor").exits(1).says("is damaged");
    hd!(sample, dxc, "build")
        .exits(2)
        .says("is damaged")
        .says("hd bootstrap");
    hd!(sample, dxc, "bootstrap", "--remove", "--only", "cmake")
        .exits(2)
        .says("is damaged");
    assert_eq!(prefixes(&sample).len(), 1);
    bootstrap(&sample).ok();
    assert_eq!(prefixes(&sample).len(), 1);
    hd!(sample, dxc, "build").ok();
}

#[test]
fn a_tree_that_another_tool_configured_takes_the_bootstrapped_tools() {
    let sample = lacking_ninja();
    let dxc = sample.checkout(Repo::Dxc);
    bootstrap(&sample).ok();
    hd!(sample, dxc, "configure").ok();
    fs_err::remove_file(dxc.join("build/hd-tree.json")).unwrap();
    hd!(sample, dxc, "configure").ok();
    assert!(dxc.join("build/CMakeCache.txt.previous").exists());
}

#[test]
fn a_tool_that_has_lost_a_file_is_fetched_again() {
    let sample = lacking_ninja();
    bootstrap(&sample).ok();
    fs_err::remove_file(prefixes(&sample)[0].join("bin/.ninja-post-link.sh")).unwrap();
    bootstrap(&sample).ok().says("some of its files are gone");
    bootstrap(&sample).ok().never_says("get ninja");
    assert_eq!(prefixes(&sample).len(), 1);
}
