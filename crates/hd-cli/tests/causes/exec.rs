//! `hd exec`.

use hd_testkit::{Repo, Sample, hd, write_program};

#[test]
fn the_command_gets_the_worktrees_tools_as_they_are_now_and_its_driver() {
    let sample = Sample::new();
    let [llvm, dxc, offload] =
        [Repo::Llvm, Repo::Dxc, Repo::Offload].map(|it| sample.add_worktree(it, "fix"));
    write_program(sample.bin().join("clang"), "echo the wrong one");
    hd!(sample, offload, "link", "--dxc", "fix").ok();
    for label in ["one", "two"] {
        [&llvm, &dxc]
            .iter()
            .for_each(|it| sample.set_label(it, label));
        for program in ["clang", "dxc"] {
            let version = hd!(sample, offload, "exec", "-v", "--", program, "--version")
                .ok()
                .stdout;
            assert!(
                version.starts_with(program)
                    && version.contains(label)
                    && version.lines().count() == 1,
                "{version}"
            );
        }
    }
    let script = "command -v offloader FileCheck; echo $VK_DRIVER_FILES; pwd";
    let found = hd!(sample, offload.join("test"), "exec", "bash", "-c", script)
        .ok()
        .stdout;
    let found = Vec::from_iter(found.lines());
    assert_eq!(found[0], offload.join("build/bin/offloader"));
    assert!(
        found[1].starts_with(llvm.as_str()) && found[2].contains("lvp_icd"),
        "{found:?}"
    );
    assert_eq!(found[3], offload.join("test"));

    sample.set_buildable(&llvm, false);
    assert_eq!(
        hd!(sample, offload, "exec", "--", "echo", "ran")
            .exits(1)
            .stdout,
        ""
    );
}

#[test]
fn its_input_output_and_status_are_the_commands_own_and_it_holds_no_lock() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let exec = || hd!(sample, offload, "exec", "--");
    let ran = exec()
        .args(["sh", "-c", "cat; echo \"$1\"; exit 42", "sh", "$a --json"])
        .stdin("in\n");
    assert_eq!(ran.exits(42).stdout, "in\n$a --json\n");
    exec().args(["sh", "-c", "kill -TERM $$"]).exits(143);
    exec()
        .args([env!("CARGO_BIN_EXE_hd"), "test", "clang-vk"])
        .ok();
    exec().arg("dxc").exits(127).says("--dxc");
    hd!(sample, offload, "exec", "--json", "--", "true").exits(2);
}

#[test]
fn a_compiler_alone_will_do() {
    let sample = Sample::new();
    sample.git(
        sample.root(),
        ["submodule", "deinit", "--force", "offload-test-suite"],
    );
    for (repo, program) in [(Repo::Llvm, "clang"), (Repo::Dxc, "dxc")] {
        let ran = hd!(
            sample,
            sample.checkout(repo),
            "exec",
            "--",
            program,
            "--version"
        )
        .ok();
        ran.says("(sample, original").says("there is no offloader");
    }
}
