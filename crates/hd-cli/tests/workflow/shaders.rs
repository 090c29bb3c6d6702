//! The full sample: real Clang, real SPIR-V, and lavapipe.

use hd_testkit::{Repo, Sample, hd};

use crate::reading::results;

#[test]
fn shaders_run_on_lavapipe_and_a_paired_regression_is_caught() {
    let sample = Sample::builder().full().build();
    let [llvm, offload] =
        [Repo::Llvm, Repo::Offload].map(|repo| sample.add_worktree(repo, "topic"));
    hd!(sample, offload, "test", "clang-vk").ok();
    let journal = sample.take_journal();
    assert!(
        journal.last().unwrap().driver_files.contains("lvp_icd"),
        "{journal:#?}"
    );

    sample.plant_regression(&llvm);
    let output = hd!(sample, offload, "test", "clang-vk", "Basic", "--json").exits(1);
    let expected = [
        "clang-vk Basic/add.test PASS",
        "clang-vk Basic/multiply.test FAIL",
    ];
    assert_eq!(results(&output.json()), expected);
    output.says("Buf[0] expected 100, got 101");
}
