//! A day's commands, in each way that people keep their checkouts.

use hd_testkit::{Layout, Outcome, Repo, Sample, Snapshot, hd};
use serde_json::json;

use crate::{field, listed, status};

const PAIR: [Repo; 2] = [Repo::Llvm, Repo::Offload];

fn a_day_in(layout: Layout) {
    let sample = Sample::in_layout(layout);
    let (root, remote) = (sample.root(), layout.upstream_remote());
    let [llvm, offload] = PAIR.map(|repo| layout.checkout(&sample, repo));
    let commit = |dir: &camino::Utf8Path, name: &str| sample.git(dir, ["rev-parse", name]);
    let (at_first, was_shallow) = (listed(&sample), is_shallow(&sample, &llvm));
    assert_eq!(at_first.len(), 4);
    let info = hd!(sample, offload, "info").json();
    assert_eq!(info["dependencies"]["llvm"]["path"], json!(llvm));

    // A pair of pull requests, which main has left behind.
    let bases = PAIR.map(|repo| commit(&sample.upstream(repo), "main~2"));
    sample.pull_request(Repo::Llvm, 123, "main~2", |dir| {
        sample.plant_regression(dir)
    });
    let add_test = |dir: &_| sample.add_test(dir, "Basic/new.test", Outcome::Passes);
    sample.pull_request(Repo::Offload, 456, "main~2", add_test);
    let newest = PAIR.map(|repo| sample.commit_upstream(repo, "NEWS", "later"));
    let both = "llvm:123,https://github.com/llvm/offload-test-suite/pull/456";
    let before = Snapshot::of(root);
    hd!(sample, offload, "new", "pr", "--pr", both, "--dry-run").ok();
    before.assert_unchanged();
    let made = hd!(sample, offload, "new", "pr", "--pr", both).json();
    assert_eq!(field(&made["checkouts"], "effect"), ["created"; 2]);
    let review = PAIR.map(|repo| sample.checkout(repo).with_extension("pr"));
    for (dir, base) in review.iter().zip(&bases) {
        let main = format!("{remote}/main");
        assert_eq!(sample.git(dir, ["merge-base", "HEAD", &main]), *base);
    }
    assert_eq!(is_shallow(&sample, &llvm), was_shallow);
    hd!(sample, review[1], "test", "clang-vk", "Basic")
        .exits(1)
        .says("multiply.test");
    let shown = status(&sample, &review[1]);
    assert_eq!(
        [&shown["pull_request"], &shown["ahead"], &shown["behind"]],
        [456, 1, 3]
    );
    let last = &shown["last_run"];
    assert_eq!([&last["executed"], &last["failed"]], [3, 1]);
    assert_eq!(last["applies"], true);

    let fixed = sample.pull_request(Repo::Llvm, 123, "main", |_| ());
    hd!(sample, review[1], "new", "pr", "--pr", both).ok();
    assert_eq!(commit(&review[0], "HEAD"), fixed);
    assert_eq!(status(&sample, &review[1])["last_run"]["applies"], false);
    hd!(sample, review[1], "clean").ok();
    hd!(sample, root, "rm", "pr").ok();

    // A colleague's branch, which only upstream's suite has.
    sample.git(
        sample.upstream(Repo::Offload),
        ["branch", "theirs", "main~"],
    );
    hd!(sample, llvm, "new", "theirs")
        .ok()
        .says(format!("takes theirs from {remote}"));
    let theirs = sample.checkout(Repo::Offload).with_extension("theirs");
    assert_eq!(commit(&theirs, "@{upstream}"), commit(&theirs, "HEAD"));
    assert_eq!(
        commit(&theirs, "HEAD"),
        commit(&sample.upstream(Repo::Offload), "theirs")
    );
    hd!(sample, root, "rm", "theirs").ok();
    assert_eq!(listed(&sample), at_first);

    if layout == Layout::ShallowFork {
        hd!(sample, root, "update-submodules")
            .ok()
            .says("may lag behind upstream");
        for dir in [&llvm, &offload] {
            sample.git(dir, ["config", "branch.main.remote", "upstream"]);
        }
    }
    hd!(sample, root, "update-submodules").ok();
    assert_eq!([commit(&llvm, "HEAD"), commit(&offload, "HEAD")], newest);
    hd!(sample, root, "fetch-history", "offload").ok();
    hd!(sample, root, "setup", "--only", "llvm").ok();
    hd!(sample, root, "repair").ok().says("nothing changed");
    hd!(sample, root, "rm", llvm).exits(2);
    assert_eq!(listed(&sample), at_first);
}

fn is_shallow(sample: &Sample, checkout: &camino::Utf8Path) -> bool {
    sample.git(checkout, ["rev-parse", "--is-shallow-repository"]) == "true"
}

#[test]
fn the_daily_commands_work_in_each_layout() {
    for layout in Layout::ALL {
        let day = std::panic::catch_unwind(|| a_day_in(layout));
        assert!(day.is_ok(), "in the layout {layout:?}");
    }
}

#[test]
fn a_build_names_the_directory_that_a_sparse_checkout_lacks() {
    let sample = Sample::new();
    let (llvm, offload) = (sample.checkout(Repo::Llvm), sample.checkout(Repo::Offload));
    sample.git(&llvm, ["sparse-checkout", "set", "llvm", "support"]);
    let fix = format!("git -C {llvm} sparse-checkout add clang third-party");
    let before = Snapshot::of(sample.root());
    for dir in [&llvm, &offload] {
        let refusal = hd!(sample, dir, "build", "--json").exits(2).json();
        assert_eq!(refusal["error"]["hints"][0]["command"], fix);
    }
    before.assert_unchanged();
    assert_eq!(finding(&sample, "sparse").unwrap()["fix"], fix);
    sample.run("sh", sample.root()).args(["-c", &fix]).ok();
    hd!(sample, offload, "build", "--dry-run").ok();
}

#[test]
fn doctor_says_that_a_shallow_dxc_has_a_wrong_version() {
    let sample = Sample::new();
    let found = finding(&sample, "dxc-version").unwrap();
    assert_eq!(
        [&found["status"], &found["fix"]],
        ["warning", "hd fetch-history dxc"]
    );
    hd!(sample, sample.root(), "fetch-history", "dxc").ok();
    assert_eq!(finding(&sample, "dxc-version"), None);
}

fn finding(sample: &Sample, name: &str) -> Option<serde_json::Value> {
    let report = hd!(sample, sample.root(), "doctor", "--json")
        .output()
        .json();
    let mut checks = report["checks"].as_array().unwrap().iter();
    checks.find(|check| check["name"] == name).cloned()
}
