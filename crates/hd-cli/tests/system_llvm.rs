//! `--llvm system`, with Debian's real LLVM 22 and lavapipe.

use camino::Utf8PathBuf;
use hd_testkit::{LLVM_PREFIX, Repo, Sample, Snapshot, hd, write, write_program};

fn store(sample: &Sample) -> Utf8PathBuf {
    sample.root().join(".hlsl-dev/system-llvm")
}

fn set_llvm_url(sample: &Sample, url: &str) {
    let key = "submodule.llvm-project.url";
    sample.git(sample.root(), ["config", "--file=.gitmodules", key, url]);
}

#[test]
fn from_an_empty_directory_to_a_passing_gpu_test() {
    let sample = Sample::builder().full().upstreams_only().build();
    sample.configure_urls();
    let root = sample.root();
    fs_err::create_dir_all(root).unwrap();
    hd!(sample, root, "setup", "--only", "offload").ok();
    let test = [
        "test",
        "clang-vk",
        "Basic/add.test",
        "--in",
        "offload-test-suite",
    ];
    hd!(sample, root).args(test).exits(2).says("--llvm system");

    let status = sample.git_status(root);
    let ran = hd!(sample, root)
        .args(test)
        .args(["--llvm", "system"])
        .json();
    assert_eq!(ran["tests"][0]["status"], "PASS");
    assert!(!sample.checkout(Repo::Llvm).exists());
    assert_eq!(sample.git_status(root), status);

    // It is pinned, and needs the URL no more.
    fs_err::remove_dir_all(sample.upstream(Repo::Llvm)).unwrap();
    let again = hd!(sample, root).args(test).ok();
    again.never_says("assemble").never_says("configure");
    let info = hd!(sample, sample.checkout(Repo::Offload), "info").ok();
    info.says("no DirectX back end").says(LLVM_PREFIX);
    let info = hd!(sample, sample.checkout(Repo::Offload), "info").json();
    assert_eq!(info["dependencies"]["llvm"]["source"], "pin");
}

#[test]
fn only_the_tags_few_files_are_fetched_and_the_users_clone_is_left_alone() {
    let sample = Sample::builder().full().build();
    let header = "clang/lib/Headers/hlsl.h";
    let released = fs_err::read(sample.checkout(Repo::Llvm).join(header)).unwrap();
    sample.commit_upstream(Repo::Llvm, header, "#error after the release\n");
    let clone = [
        Snapshot::of(sample.checkout(Repo::Llvm)),
        Snapshot::of(sample.root().join(".git/modules/llvm-project")),
    ];
    let offload = sample.checkout(Repo::Offload);
    hd!(sample, offload, "configure", "--llvm", "system:22").ok();
    clone.iter().for_each(Snapshot::assert_unchanged);

    let info = hd!(sample, offload, "info").json();
    let sources = Utf8PathBuf::from(info["dependencies"]["llvm"]["path"].as_str().unwrap());
    assert!(sources.starts_with(store(&sample)));
    assert_eq!(fs_err::read(sources.join(header)).unwrap(), released);
    for unwanted in [".git", "README.md", "llvm/CMakeLists.txt", "clang/test"] {
        assert!(!sources.join(unwanted).exists(), "{unwanted}");
    }
}

#[test]
fn info_and_a_dry_run_write_nothing() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let before = Snapshot::of(sample.root());
    let spec = format!("system:{LLVM_PREFIX}");
    hd!(sample, offload, "info", "--llvm", spec)
        .ok()
        .says("no DirectX back end");
    let plan = hd!(
        sample,
        offload,
        "test",
        "clang-vk",
        "--llvm",
        spec,
        "--dry-run"
    )
    .json();
    let first = plan["steps"][0]["reason"].as_str().unwrap();
    assert!(
        first.starts_with("assemble") && first.ends_with(&sample.url(Repo::Llvm)),
        "{first}"
    );
    before.assert_unchanged();
}

#[test]
fn an_llvm_that_is_not_there_is_refused_and_not_pinned() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let before = Snapshot::of(sample.root());
    for command in ["build", "link"] {
        let refusal = |spec: &str| hd!(sample, offload, command, "--llvm", spec).exits(2);
        refusal("system:99")
            .says("no usable LLVM 99")
            .says("llvm-22-dev");
        refusal("system:nowhere")
            .says(offload.join("nowhere"))
            .says("LLVMConfig.cmake");
        refusal("system:").says("system:22");
    }
    before.assert_unchanged();
}

#[test]
fn a_failed_or_killed_fetch_pins_nothing_and_the_next_one_works() {
    let sample = Sample::builder().full().build();
    let offload = sample.checkout(Repo::Offload);
    let configure = || hd!(sample, offload, "configure", "--llvm", "system");

    set_llvm_url(&sample, &format!("file://{}/gone", sample.dir()));
    configure()
        .exits(1)
        .says("cannot fetch llvmorg-22")
        .says("/gone");
    set_llvm_url(&sample, &sample.url(Repo::Golden));
    configure().exits(1).says("couldn't find remote ref");
    let marker = sample.dir().join("ran");
    set_llvm_url(&sample, &format!("--upload-pack=touch {marker}"));
    configure().exits(1);
    assert!(!marker.exists());

    set_llvm_url(&sample, &sample.url(Repo::Llvm));
    let git = sample.env().which("git").unwrap();
    let killer = format!("case $* in *read-tree*) kill -KILL $PPID;; esac\nexec {git} \"$@\"");
    write_program(sample.bin().join("git"), &killer);
    assert_eq!(configure().output().shell_status(), 128 + 9);
    fs_err::remove_file(sample.bin().join("git")).unwrap();
    let info = hd!(sample, offload, "info").json();
    assert_eq!(info["dependencies"]["llvm"]["source"], "branch");

    configure().ok();
}

#[test]
fn a_relative_url_starts_at_the_workspace() {
    let sample = Sample::builder().full().build();
    fs_err::remove_file(sample.root().join(".gitmodules")).unwrap();
    fs_err::rename(sample.upstream(Repo::Llvm), sample.root().join("mirror")).unwrap();
    write(
        sample.root().join("hd.toml"),
        "[repos.llvm]\nurl = \"mirror\"\n",
    );
    hd!(
        sample,
        sample.checkout(Repo::Offload),
        "configure",
        "--llvm",
        "system"
    )
    .ok();
}
