//! `--profile` on the commands that build.

use hd_testkit::{Repo, Sample, Snapshot, hd, read, write};

#[test]
fn a_profile_leaves_the_default_tree_and_its_pins_alone() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    let other = sample.add_worktree(Repo::Offload, "other");
    hd!(sample, llvm, "configure", "--build-type", "Debug").ok();
    let default = [llvm.join("build"), sample.root().join(".hlsl-dev/pins")].map(Snapshot::of);
    let database = || {
        llvm.join("compile_commands.json")
            .canonicalize_utf8()
            .unwrap()
    };
    let with_profile = |words: &[&str]| {
        hd!(sample, llvm)
            .args(words)
            .args(["--profile", "no-asserts"])
            .ok()
    };

    with_profile(&["configure", "--offload", "other"]);
    with_profile(&["test", "clang-vk", "Basic/add.test", "--offload", "other"]);
    let ran = sample.last_compiler();
    assert_eq!(
        (&*ran.build_type, ran.program),
        ("Release", llvm.join("build-no-asserts/bin/clang"))
    );
    assert!(ran.suite_source.starts_with(&other));
    with_profile(&["lit", "clang/test/CodeGenHLSL/add.hlsl"]);
    assert!(
        sample
            .last_compiler()
            .program
            .starts_with(llvm.join("build-no-asserts"))
    );
    assert_eq!(sample.git_status(&llvm), "");
    with_profile(&["clean"]);

    assert!(!llvm.join("build-no-asserts").exists());
    assert_eq!(database(), llvm.join("build/compile_commands.json"));
    default.iter().for_each(Snapshot::assert_unchanged);
}

#[test]
fn built_in_and_written_profiles_add_to_the_template() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    write(
        sample.root().join("hd.toml"),
        "[profiles.mine]\nextra = ['-DWHERE=$HD_BUILD_DIR']\n",
    );
    for (name, entry) in [
        ("shared-libs", "BUILD_SHARED_LIBS:UNINITIALIZED=ON".into()),
        ("asan", "=Address".into()),
        ("no-asserts", "LLVM_ENABLE_ASSERTIONS:BOOL=OFF".into()),
        (
            "mine",
            format!(
                "WHERE:UNINITIALIZED={}/build-mine",
                hlsl_fs::with_slashes(&llvm)
            ),
        ),
    ] {
        hd!(sample, llvm, "configure", "--profile", name).ok();
        let cache = read(llvm.join(format!("build-{name}/CMakeCache.txt")));
        assert!(
            cache.contains::<&String>(&entry) && cache.contains("=OffloadTest"),
            "{name}"
        );
    }
    hd!(sample, llvm, "build", "--profile", "mien")
        .exits(2)
        .says("did you mean `mine`");
}
