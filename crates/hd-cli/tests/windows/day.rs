//! From an empty directory to the removal of a pair of worktrees.

use hd_testkit::{Point, Repo, Sample, hd, read, write};

use crate::processes_of;

#[test]
fn a_days_work() {
    let sample = Sample::builder().upstreams_only().build();
    let root = sample.root();
    sample.configure_urls();
    hd!(sample, root, "setup").ok();
    assert!(
        root.join("DirectXShaderCompiler/external/SPIRV-Headers/include")
            .is_dir()
    );

    hd!(sample, root, "new", "users/me/fix").ok();
    let llvm = root.join("llvm-project.users-me-fix");
    let offload = root.join("offload-test-suite.users-me-fix");
    let listed = sample.git(sample.checkout(Repo::Llvm), ["worktree", "list"]);
    assert!(listed.contains(&hlsl_fs::with_slashes(&llvm)), "{listed}");
    hd!(sample, llvm, "build").ok();

    let test = || hd!(sample, offload, "test", "clang-vk");
    test().args(["--save", "before"]).ok();
    let compiler = sample.last_compiler().program;
    assert!(compiler.starts_with(&llvm), "{compiler}");
    let source = read(sample.main_source(&llvm));
    sample.plant_regression(&llvm);
    let red = test()
        .args(["--baseline", "before", "--json"])
        .exits(1)
        .json();
    assert_eq!(
        red["changes"]["regressed"][0]["name"], "Basic/multiply.test",
        "{red:#}"
    );
    hd!(sample, offload, "show", "multiply.test")
        .output()
        .says("compare");

    let gate = sample.gate(Point::Build);
    let job = hd!(sample, llvm, "build", "gate", "--detach").json()["job"].to_string();
    gate.wait_for(1);
    let mut waiter = hd!(sample, llvm, "configure").spawn();
    waiter.wait_for_stderr("hd build gate");
    assert!(processes_of(&sample).contains(&"ninja.exe".into()));
    hd!(sample, llvm, "stop", job).ok();
    waiter.wait().ok();
    assert_eq!(processes_of(&sample), [""; 0]);
    hd!(sample, llvm, "wait", job).exits(143);
    gate.open();

    hd!(sample, root, "rm", "users/me/fix")
        .exits(2)
        .says("SPIRVSelector.c");
    write(sample.main_source(&llvm), source);
    hd!(sample, root, "rm", "users/me/fix").ok();
    assert!(!llvm.exists() && !offload.exists());
    hd!(sample, root, "ls").ok().never_says("users-me-fix");
}
