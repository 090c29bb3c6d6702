//! Every command that builds or tests refuses the same mistakes, before any work.

use hd_testkit::{Repo, Sample, Snapshot, hd};

/// A command line. Its options go at `…`, and a suite and a selector stand for
/// themselves in capitals.
const COMMANDS: [&str; 10] = [
    "configure …",
    "build …",
    "dist …",
    "test SUITE SELECTOR …",
    "lit test/SELECTOR …",
    "compare SELECTOR --suites SUITE,unit …",
    "bisect llvm --good HEAD~1 … -- test SUITE SELECTOR",
    "bisect offload --good HEAD~1 … -- test SUITE SELECTOR",
    "bisect offload --good HEAD~1 … -- lit test/SELECTOR",
    "bisect llvm --good HEAD~1 … -- build",
];

const RIGHT: [(&str, &str); 3] = [
    ("…", ""),
    ("SUITE", "clang-vk"),
    ("SELECTOR", "Basic/add.test"),
];

/// What is put where, and the `error.kind` that it must give.
const MISTAKES: [(&str, &str, &str); 7] = [
    ("…", "--vk-driver lavapip", "driver"),
    ("SUITE", "clang-kv", "suite"),
    ("SELECTOR", "Basic/ad.test", "selector"),
    ("…", "--profile asna", "profile"),
    ("…", "--llvm nowhere", "spec"),
    ("…", "--dxc nowhere", "spec"),
    ("…", "--in nowhere", "spec"),
];

fn words(command: &str, mistake: (&str, &str)) -> Vec<String> {
    let fill = |line: String, (place, text)| line.replace(place, text);
    let line = [mistake].into_iter().chain(RIGHT);
    let line = line.fold(format!("--json {command}"), fill);
    line.split_whitespace().map(Into::into).collect()
}

fn assert_every_mistake_is_refused(sample: &Sample) {
    let (offload, before) = (sample.checkout(Repo::Offload), Snapshot::of(sample.root()));
    for command in COMMANDS {
        for (place, mistake, kind) in MISTAKES {
            if !command.contains(place) {
                continue;
            }
            let words = words(command, (place, mistake));
            let refusal = hd!(sample, offload).args(&words).exits(2).json();
            // A distribution has one form, so `hd dist` has no such flag.
            let is_no_flag = command.starts_with("dist") && kind == "profile";
            let kind = if is_no_flag { "usage" } else { kind };
            assert_eq!(refusal["error"]["kind"], kind, "{words:?}: {refusal}");
            assert_eq!(before.changes(), [""; 0], "{words:?}");
        }
    }
}

#[test]
fn in_a_workspace_where_nothing_is_built() {
    assert_every_mistake_is_refused(&Sample::new());
}

#[test]
fn where_a_rebuild_is_due() {
    let sample = Sample::new();
    hd!(sample, sample.checkout(Repo::Offload), "test", "clang-vk").ok();
    sample.set_label(sample.checkout(Repo::Llvm), "edited");
    assert_every_mistake_is_refused(&sample);
}

#[test]
fn without_the_mistake_each_command_is_accepted() {
    let sample = Sample::new();
    for command in COMMANDS {
        let words = words(command, ("…", "--dry-run"));
        hd!(sample, sample.checkout(Repo::Offload)).args(words).ok();
    }
}
