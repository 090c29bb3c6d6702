//! Reading `hd`'s documents and build trees.

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Ran, Run, Sample, Snapshot, read};
use serde_json::Value;

/// The arguments of the cheapest run that involves Clang.
pub const ONE_TEST: [&str; 3] = ["test", "clang-vk", "Basic/add.test"];

/// Runs `hd info` and asserts where a dependency is, and which step said so.
#[track_caller]
pub fn assert_resolves(info: Run, kind: &str, path: &Utf8Path, source: &str) {
    let info = info.json();
    let found = &info["dependencies"][kind];
    let found = (found["path"].as_str(), found["source"].as_str());
    assert_eq!(found, (Some(path.as_str()), Some(source)), "{info:#}");
}

/// Runs tests, which must pass, and returns the compiler that they used.
#[track_caller]
pub fn compiler_of(sample: &Sample, tests: Run) -> Ran {
    sample.take_journal();
    tests.ok();
    sample.last_compiler()
}

/// Where an LLVM worktree's distribution has its Clang.
pub fn installed_clang(llvm: &Utf8Path) -> Utf8PathBuf {
    llvm.join("build-dist/install/bin/clang")
}

/// The tests of a `test` or `lit` document, each as "suite name STATUS", sorted.
#[track_caller]
pub fn results(document: &Value) -> Vec<String> {
    let line = |test: &Value| {
        ["suite", "name", "status"]
            .map(|key| test[key].as_str().unwrap().to_owned())
            .join(" ")
    };
    let mut lines: Vec<_> = document["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect();
    lines.sort();
    lines
}

/// A worktree's entry in an `ls` document.
#[track_caller]
pub fn listed(ls: &Value, path: &Utf8Path) -> Value {
    let mut worktrees = ls["worktrees"].as_array().unwrap().iter();
    let entry = worktrees.find(|entry| entry["path"] == path.as_str());
    entry
        .unwrap_or_else(|| panic!("no {path} in {ls:#}"))
        .clone()
}

/// A variable in a build tree's `CMakeCache.txt`.
#[track_caller]
pub fn cached(build: impl AsRef<Utf8Path>, name: &str) -> Option<String> {
    let cache = read(build.as_ref().join("CMakeCache.txt"));
    let entry = cache
        .lines()
        .find(|line| line.starts_with(&format!("{name}:")))?;
    Some(entry.split_once('=')?.1.into())
}

/// Adds lines to the end of a file.
pub fn append(file: impl AsRef<Utf8Path>, text: &str) {
    hd_testkit::write(file.as_ref(), read(file.as_ref()) + text + "\n");
}

/// The C objects written since the snapshot.
pub fn compiled_since(snapshot: &Snapshot) -> Vec<String> {
    let changes = snapshot.changes().into_iter();
    changes.filter(|path| path.ends_with(".c.o")).collect()
}

/// Runs a command that must be refused, name `cause` and change no file.
#[track_caller]
pub fn assert_refused(sample: &Sample, command: Run, cause: &[&str]) {
    let before = Snapshot::of(sample.root());
    let mut output = command.exits(2);
    for text in cause {
        output = output.says(text);
    }
    // Taking a lock writes its file, and hides the state directory from git.
    let mut changes = before.changes();
    changes.retain(|path| !path.starts_with(".hlsl-dev/locks"));
    changes.retain(|path| !matches!(path.as_str(), ".hlsl-dev" | ".hlsl-dev/.gitignore"));
    changes.retain(|path| !path.ends_with("/info/exclude") && path != ".git/info");
    // Wine's git has no templates, so a submodule lacks that directory too.
    changes.retain(|path| !(cfg!(windows) && path.starts_with(".git/") && path.ends_with("/info")));
    assert!(changes.is_empty(), "{changes:#?} changed by {output}");
}
