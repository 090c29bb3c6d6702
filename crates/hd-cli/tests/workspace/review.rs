//! `hd new --pr`, `hd ls --status`, and a workspace's default LLVM.

use hd_testkit::{Layout, Outcome, Repo, Sample, hd, read, write};
use serde_json::json;

use crate::{listed, status};

#[test]
fn a_lacking_repository_is_skipped_unless_it_is_named() {
    let sample = Sample::builder().upstreams_only().build();
    sample.clone_as(Layout::Shallow, Repo::Offload);
    sample.pull_request(Repo::Offload, 4, "main", |_| ());
    let new = |args: &[&str]| hd!(sample, sample.root(), "new", "r").args(args);
    new(&["--pr", "offload:4,llvm:1"])
        .exits(2)
        .says("hd setup --only llvm");
    new(&["--pr", "offload:4", "--repos", "llvm"]).exits(2);
    new(&["--pr", "4"]).exits(2).says("llvm:123");
    assert_eq!(listed(&sample), ["offload-test-suite"]);
    new(&["--pr", "offload:4"])
        .ok()
        .says("llvm-project is skipped");
    assert_eq!(
        listed(&sample),
        ["offload-test-suite", "offload-test-suite.r"]
    );

    let review = sample.checkout(Repo::Offload).with_extension("r");
    sample.commit(&review, "mine", "");
    let forced = sample.pull_request(Repo::Offload, 4, "main~", |_| ());
    let refusal = new(&["--pr", "offload:4", "--json"]).exits(2).json();
    assert_eq!(refusal["error"]["kind"], "unsaved");
    let fix = refusal["error"]["hints"][0]["command"].as_str().unwrap();
    sample.run("sh", sample.root()).args(["-c", fix]).ok();
    assert_eq!(
        new(&["--pr", "offload:4"]).json()["checkouts"][0]["to"],
        forced
    );
    sample.git(&review, ["switch", "--detach"]);
    new(&["--pr", "offload:4"]).exits(2).says("switch -");
}

#[test]
fn a_verdict_applies_until_something_that_was_tested_changes() {
    let sample = Sample::new();
    let (llvm, offload) = (sample.checkout(Repo::Llvm), sample.checkout(Repo::Offload));
    assert_eq!(status(&sample, &offload)["last_run"], json!(null));
    let plain = hd!(sample, offload, "ls").json();
    assert_eq!(plain["worktrees"][0].get("status"), None);

    sample.set_label(&llvm, "tested");
    sample.add_test(&offload, "Basic/new.test", Outcome::Passes);
    hd!(sample, offload, "test", "clang-vk", "Basic").ok();
    hd!(sample, offload, "ls", "--status")
        .ok()
        .says("at origin/main; 1 changed")
        .says("at origin/main; 1 untracked")
        .says("run 1 passed (3 executed), and still applies");
    let why = || status(&sample, &offload)["last_run"]["outdated_because"].to_string();

    sample.set_label(&llvm, "edited");
    assert!(why().contains("has changed in llvm-project"), "{}", why());
    sample.set_label(&llvm, "tested");
    assert_eq!(why(), "null");

    let (test, old) = (
        offload.join("test/Basic/add.test"),
        read(offload.join("test/Basic/add.test")),
    );
    sample.git(&offload, ["update-index", "--skip-worktree", test.as_str()]);
    write(&test, "hidden");
    assert!(why().contains("add.test has changed"), "{}", why());
    write(&test, old);

    hd!(
        sample,
        offload,
        "link",
        "--llvm",
        sample.add_worktree(Repo::Llvm, "other")
    )
    .ok();
    assert_ne!(why(), "null");
    hd!(sample, offload, "unlink").ok();
    assert_eq!(why(), "null");

    sample.add_test(&offload, "Basic/new.test", Outcome::FailsToCompile);
    assert!(why().contains("new.test has changed"), "{}", why());
}

#[test]
fn a_default_llvm_stands_in_for_the_root_checkout_but_not_for_a_pair() {
    let sample = Sample::new();
    let (root, offload) = (sample.root(), sample.checkout(Repo::Offload));
    let stable = sample.add_worktree(Repo::Llvm, "stable");
    let llvm_of =
        |dir: &camino::Utf8Path| hd!(sample, dir, "info").json()["dependencies"]["llvm"].take();
    write(root.join("hd.toml"), "llvm = './llvm-project.stable'");
    let default = json!({ "path": stable, "source": "settings" });
    assert_eq!(llvm_of(&offload.join("test")), default);

    hd!(sample, root, "new", "tests")
        .ok()
        .says("llvm-project is skipped");
    assert_eq!(llvm_of(&offload.with_extension("tests")), default);
    sample.pull_request(Repo::Llvm, 1, "main", |_| ());
    hd!(sample, root, "new", "pair", "--pr", "llvm:1").ok();
    let pair = sample.checkout(Repo::Llvm).with_extension("pair");
    assert_eq!(
        llvm_of(&offload.with_extension("pair")),
        json!({ "path": pair, "source": "branch" })
    );
    hd!(sample, offload, "link", "--llvm", "pair").ok();
    assert_eq!(llvm_of(&offload)["source"], "pin");

    let tests = offload.with_extension("tests");
    write(root.join("hd.toml"), "llvm = 'system'");
    hd!(sample, tests, "info")
        .ok()
        .says("system-llvm")
        .says("settings");
    write(root.join("hd.toml"), "llvm = 'stabel'");
    hd!(sample, tests, "build")
        .exits(2)
        .says("the llvm setting")
        .says("stable");
    write(root.join("hd.toml"), "llvm = ''");
    assert_eq!(llvm_of(&tests)["source"], "root");
}
