//! `hd codegraph`, with the real CodeGraph.

mod interruption;
mod refusals;

use camino::Utf8Path;
use hd_testkit::{Repo, Sample, Snapshot, codegraph, hd, read, write};

const NEW: &str = "1.6.1";
const OLD: &str = "1.4.1";

/// A sample whose LLVM has a back end and a test, with CodeGraph installed.
fn sample_with(version: &str) -> Sample {
    let sample = Sample::new();
    hlsl_fs::symlink(&codegraph(version), &sample.bin().join("codegraph")).unwrap();
    let llvm = sample.checkout(Repo::Llvm);
    sample.commit(&llvm, "llvm/test/Probe.cpp", "void probeInTest() {}\n");
    sample.commit(
        &llvm,
        "llvm/lib/Target/DirectX/Probe.cpp",
        "void probeInTarget() {}\n",
    );
    sample.commit_all(sample.root(), "Record the back end");
    sample
}

/// The functions named `probe…` that an agent would find in `checkout`.
fn probes(sample: &Sample, version: &str, checkout: &Utf8Path) -> Vec<String> {
    let query = sample.run(codegraph(version), checkout);
    let found = query.args(["query", "probe", "--kind", "function"]).json();
    let name = |hit: &serde_json::Value| hit["node"]["name"].as_str().unwrap().to_owned();
    let mut names: Vec<_> = found.as_array().unwrap().iter().map(name).collect();
    names.sort();
    names
}

fn index_seed_and_rebase(version: &str) {
    let sample = sample_with(version);
    let llvm = sample.checkout(Repo::Llvm);
    let original = read(llvm.join(".gitignore"));
    let built = &hd!(sample, llvm, "codegraph").json()["worktrees"][0];
    assert_eq!(built["origin"], "built");
    assert_eq!(built["gitignore"]["hidden"], version == OLD);
    assert!(built["back_end_files"].as_u64() > Some(0) && built["bytes"].as_u64() > Some(0));
    assert_eq!(read(llvm.join(".gitignore")) == original, version == NEW);
    assert_eq!(sample.git_status(sample.root()), "");

    let linked = sample.add_worktree(Repo::Llvm, "b");
    sample.commit(
        &linked,
        "llvm/lib/Target/SPIRV/Probe.cpp",
        "void probeOnBranch() {}\n",
    );
    let before = Snapshot::of(sample.dir());
    hd!(sample, linked, "codegraph", "--dry-run")
        .ok()
        .says("would copy the index of llvm-project");
    before.assert_unchanged();
    hd!(sample, llvm, "codegraph", "--in", "b")
        .ok()
        .says("seeded from llvm-project")
        .says("KiB");

    assert_eq!(probes(&sample, version, &llvm), ["probeInTarget"]);
    assert_eq!(
        probes(&sample, version, &linked),
        ["probeInTarget", "probeOnBranch"]
    );
    assert!(!linked.join(".codegraph").is_symlink());
    assert_eq!(sample.git_status(&llvm) + &sample.git_status(&linked), "");

    sample.commit_upstream(Repo::Llvm, ".gitignore", "from upstream\n");
    sample.git(&linked, ["fetch"]);
    let rebase = || {
        sample
            .run("git", &linked)
            .args(["rebase", "origin/main"])
            .output()
    };
    if version == OLD {
        assert!(!rebase().status.success());
    }
    let restore = |flags: &[&str]| {
        hd!(sample, linked, "codegraph", "--restore-gitignore")
            .args(flags)
            .json()
    };
    let steps = restore(&["--dry-run"])["steps"].as_array().unwrap().len();
    assert_eq!(steps, usize::from(version == OLD));
    assert_eq!(restore(&[])["worktrees"][0]["restored"], version == OLD);
    assert_eq!(read(linked.join(".gitignore")), original);
    rebase().ok();
    assert_eq!(read(linked.join(".gitignore")), "from upstream\n");
}

#[test]
fn a_submodule_and_its_linked_worktree_at_1_6_1() {
    index_seed_and_rebase(NEW);
}

#[test]
fn a_submodule_and_its_linked_worktree_at_1_4_1() {
    index_seed_and_rebase(OLD);
}

#[test]
fn all_goes_on_after_a_failure_and_tells_of_an_edit() {
    let sample = sample_with(OLD);
    let [llvm, dxc, offload] = [Repo::Llvm, Repo::Dxc, Repo::Offload].map(|it| sample.checkout(it));
    write(llvm.join("codegraph.json"), "{");
    write(dxc.join(".gitignore"), "mine\n");
    let settings =
        "[codegraph.offload]\nextra = [\"/lib/\"]\nextensions = { \".hlsli\" = \"cpp\" }\n";
    write(sample.root().join("hd.toml"), settings);
    sample.commit(&offload, "lib/a.cpp", "void probeExcluded() {}\n");
    sample.commit(&offload, "include/a.hlsli", "void probeInHeader() {}\n");
    let untouched = read(offload.join(".gitignore"));

    let output = hd!(sample, sample.root(), "codegraph", "--all", "--json").exits(1);
    let result = output.says(".gitignore has an edit of yours").json();
    assert_eq!(result["failed"][0]["name"], "llvm-project");
    assert_eq!(result["worktrees"][0]["path"], dxc.as_str());
    assert_eq!(result["worktrees"][1]["path"], offload.as_str());
    assert_eq!(sample.git_status(&dxc).trim(), "M .gitignore");
    assert_eq!(read(offload.join(".gitignore")), untouched);
    assert_eq!(probes(&sample, OLD, &offload), ["probeInHeader"]);

    hd!(
        sample,
        sample.root(),
        "codegraph",
        "--all",
        "--restore-gitignore"
    )
    .ok();
    assert_eq!(read(dxc.join(".gitignore")), "mine\n");
}

#[test]
fn fresh_and_from_replace_an_index_that_is_there() {
    let sample = sample_with(NEW);
    let (llvm, linked) = (
        sample.checkout(Repo::Llvm),
        sample.add_worktree(Repo::Llvm, "b"),
    );
    let index = |dir, flags: &[&str]| {
        hd!(sample, dir, "codegraph").args(flags).json()["worktrees"][0].take()
    };
    index(&llvm, &[]);
    assert_eq!(index(&linked, &["--fresh"])["origin"], "built");
    assert_eq!(
        index(&llvm, &["--from", "b"])["seeded_from"],
        linked.as_str()
    );
}
