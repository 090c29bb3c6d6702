//! `check`, `list`, `add` and `remove`.

use hd_testkit::{Repo, Sample, Snapshot, copy_tree, hd, read, write};
use serde_json::json;

use crate::ISSUE;

#[test]
fn check_fails_on_errors_alone_and_needs_no_workspace() {
    let sample = Sample::new();
    let plain = sample.dir().join("plain");
    fs_err::create_dir(&plain).unwrap();
    copy_tree(
        sample.checkout(Repo::Offload).join("test"),
        plain.join("test"),
    );
    let check = || hd!(sample, plain.join("test/Basic"), "xfail", "check");
    check().ok().says("0 errors");
    let file = plain.join("test").join("Basic").join("add.test");
    write(&file, read(&file) + "# XFAIL: Clang && DXC\n");
    check().exits(1).says("add.test:14: error:");
    let document = check().args(["add.test", "--json"]).exits(1).json();
    let found = ["file", "line", "severity", "kind"].map(|key| &document["findings"][0][key]);
    assert_eq!(json!(found), json!([file, 14, "error", "never_holds"]));
    check().arg("multiply.test").ok();
    hd!(sample, sample.home(), "xfail", "check")
        .exits(2)
        .says("in no checkout");
}

#[test]
fn add_warns_of_a_name_that_nothing_defines() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let add = |when| {
        hd!(
            sample, offload, "xfail", "add", "add.test", "--when", when, "--bug", ISSUE
        )
        .ok()
    };
    add("Clang && Vulcan").says("the nearest is `Vulkan`");
    add("Clang && Vulkan").never_says("warning");
}

#[test]
fn a_name_that_this_machine_has_had_is_known() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let (config, file) = (
        offload.join("test/lit.cfg.py"),
        offload.join("test/Basic/add.test"),
    );
    write(
        &config,
        read(&config) + "config.available_features.add('revirD'[::-1])\n",
    );
    write(&file, read(&file) + "# REQUIRES: Driver\n");
    let check = || hd!(sample, offload, "xfail", "check", "add.test").ok();
    check().says("`Driver`");
    hd!(sample, offload, "test", "clang-vk").ok();
    check().says("0 warnings");
}

#[test]
fn what_is_added_is_obeyed_by_lit_and_listed_and_removing_it_restores_every_byte() {
    let sample = Sample::new();
    let [llvm, offload] = [Repo::Llvm, Repo::Offload].map(|it| sample.add_worktree(it, "fix"));
    let files = ["add", "multiply"].map(|it| offload.join(format!("test/Basic/{it}.test")));
    write(&files[1], read(&files[1]).replace('\n', "\r\n"));
    let original = files.each_ref().map(read);
    let add = |when| {
        hd!(
            sample, llvm, "xfail", "add", "add.test", "multi", "--when", when, "--bug", ISSUE
        )
    };
    let before = Snapshot::of(sample.root());
    add("Clang && Vulkan")
        .arg("--dry-run")
        .ok()
        .says("+# XFAIL: Clang && Vulkan");
    add("Clang && DXC").exits(2).says("can never hold");
    add("Clang\n# RUN: false").exits(2);
    hd!(
        sample,
        llvm,
        "xfail",
        "add",
        "Basic/mutliply.test",
        "--when=DXC",
        "--bug",
        ISSUE
    )
    .exits(2)
    .says("did you mean");
    hd!(sample, llvm, "xfail", "add", "add.test", "--when=DXC")
        .exits(2)
        .says("--bug");
    before.assert_unchanged();

    assert_eq!(
        add("Clang && Vulkan").json()["edits"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    assert_eq!(sample.git_status(sample.checkout(Repo::Offload)), "");
    hd!(sample, offload, "test", "clang-vk", "Basic")
        .exits(1)
        // Only on Windows does the test with CRLF pass too.
        .says(match cfg!(windows) {
            true => "2 passed unexpectedly",
            false => "1 passed unexpectedly",
        })
        .says("clang-vk Basic/add.test");
    let list = |on| {
        hd!(
            sample, offload, "xfail", "list", "--issue", ISSUE, "--on", on
        )
    };
    for on in ["1", "clang-vk", "Clang,Vulkan"] {
        list(on)
            .ok()
            .says("Basic/multiply.test")
            .says("2 tests under 1 issue");
    }
    list("DXC, Vulkan").ok().says("0 tests");
    list("Clagn,Vulkan").ok().says("did you mean `Clang`");
    list("befoer").exits(2).says("is no run");

    let remove = || hd!(sample, offload, "xfail", "remove", "--issue", ISSUE);
    remove().ok();
    assert_eq!(files.each_ref().map(read), original);
    remove().exits(2).says("no XFAIL line cites");
}
