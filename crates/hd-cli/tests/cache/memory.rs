use hd_testkit::{Repo, Sample, hd, write_program};

#[test]
fn links_are_limited_unless_the_user_limits_them() {
    let sample = Sample::new();
    for (repo, command) in [
        (Repo::Llvm, "build"),
        (Repo::Llvm, "dist"),
        (Repo::Dxc, "build"),
    ] {
        let plan = hd!(sample, sample.checkout(repo), command, "--dry-run").ok();
        plan.says("-DLLVM_PARALLEL_LINK_JOBS=");
    }
    let own = "-DLLVM_PARALLEL_LINK_JOBS=99";
    let plan = hd!(
        sample,
        sample.checkout(Repo::Dxc),
        "configure",
        "--dry-run",
        "--",
        own
    )
    .ok();
    assert_eq!(plan.stdout.matches("LINK_JOBS").count(), 1);
    plan.says(own);
}

#[test]
fn a_killed_compiler_is_reported_as_out_of_memory() {
    let sample = Sample::new();
    let compiler = sample.bin().join("greedy");
    let script = "case $* in *FileCheck.c*) kill -9 $$ ;; esac\nexec gcc \"$@\"";
    write_program(&compiler, script);
    let build = hd!(sample, sample.checkout(Repo::Llvm), "build", "FileCheck");
    let failed = build.env("CC", compiler).exits(1);
    failed.says("probably out of memory").says("-j 1");
}
