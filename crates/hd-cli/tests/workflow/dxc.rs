//! DXC has commands that run in every build.

use hd_testkit::{Repo, Sample, hd, read};

#[test]
fn a_built_dxc_is_up_to_date_until_a_source_or_its_commit_changes() {
    let sample = Sample::new();
    let [llvm, dxc, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    let test = || hd!(sample, offload, "test", "vk", "Basic/add.test");
    let refused = || test().arg("--no-auto").exits(2).says("the DXC of");
    hd!(sample, llvm, "dist").ok();
    // Every second build has more steps than the one before.
    for _ in 0..3 {
        hd!(sample, dxc, "build").ok().never_says("changed");
        test().arg("--no-auto").ok();
        sample.run("ninja", dxc.join("build")).ok();
        test().arg("--no-auto").ok();
    }

    sample.set_label(&dxc, "edited");
    refused();
    // Ninja's own dry run would not tell this from the commands that always run.
    let suffix = if cfg!(windows) { "obj" } else { "o" };
    let object = format!("tools/clang/CMakeFiles/dxc.dir/__/__/lib/HLSL/DxilSelector.c.{suffix}");
    hd!(sample, dxc, "build", object).ok();
    refused();
    test().ok();
    assert_eq!(sample.last_compiler().label, "edited");

    for message in ["One", "Two"] {
        sample.commit(&dxc, "NEWS", message);
        refused();
        test().ok();
        let commit = sample.git(&dxc, ["rev-parse", "--short=8", "HEAD"]);
        assert!(read(dxc.join("build/tools/clang/lib/Basic/GitCommitInfo.inc")).contains(&commit));
        test().arg("--no-auto").ok();
    }
}
