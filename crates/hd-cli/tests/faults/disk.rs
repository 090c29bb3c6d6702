//! A disk that is full, or that may not be written.

use hd_testkit::{Output, Repo, Run, Sample, Snapshot, hd, read, write};

use crate::{ONE_TEST, chance, syscalls};

/// The command worked, or failed with this cause.
#[track_caller]
fn assert_worked_or_explained(output: &Output, cause: &str) {
    let explained = matches!(output.shell_status(), 1 | 2) && output.mentions(cause);
    assert!(output.status.success() || explained, "{output}");
}

/// Fails writes of `command`, one a round, then lets `check` see the outcome.
fn run_out_of_space(
    sample: &Sample,
    rounds: usize,
    command: impl Fn(usize) -> Run,
    check: impl Fn(usize, bool),
) {
    command(0).ok();
    let mut calls = syscalls::record(sample, command(1));
    calls.retain(syscalls::Syscall::needs_space);
    chance::generator().shuffle(&mut calls);
    let mut failures = 0;
    for (round, call) in calls.iter().take(chance::rounds(rounds)).enumerate() {
        let output = call.inject("error=ENOSPC", command(round)).output();
        assert_worked_or_explained(&output, "No space left");
        failures += usize::from(!output.status.success());
        check(round, output.status.success());
    }
    assert!(failures > 0, "no fault had any effect: {calls:#?}");
}

#[test]
fn a_full_disk_loses_no_pin() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    hd!(sample, dxc, "link", "--build-dir", "out").ok();
    let types = ["Debug", "Release"];
    let link = |round: usize| hd!(sample, dxc, "link", "--build-type", types[round % 2]);
    run_out_of_space(&sample, 20, link, |round, worked| {
        let info = hd!(sample, dxc, "info").json();
        assert_eq!(info["build_dir"], dxc.join("out").as_str());
        assert!(
            !worked || info["build_type"] == types[round % 2],
            "{info:#}"
        );
        link(round).ok();
    });
}

#[test]
fn a_full_disk_never_cuts_the_env_file_short() {
    let sample = Sample::new();
    let file = sample.root().join(".env");
    write(&file, "TOKEN=only-copy\n");
    let select = |round: usize| {
        hd!(
            sample,
            sample.root(),
            "vk-use",
            ["lavapipe", "system"][round % 2]
        )
    };
    run_out_of_space(&sample, 20, select, |round, _| {
        assert!(read(&file).starts_with("TOKEN=only-copy\nHLSL_VK_DRIVER="));
        select(round).ok();
    });
}

#[test]
fn a_full_disk_never_makes_a_test_run_the_old_compiler() {
    let sample = Sample::new();
    let [llvm, _, offload, _] = Repo::ALL.map(|repo| sample.checkout(repo));
    let test = || hd!(sample, offload).args(ONE_TEST);
    // After the second of these, every round makes the same calls.
    (0..2).for_each(|_| _ = test().ok());
    let edit_and_test = |round: usize| {
        sample.set_label(&llvm, &round.to_string());
        test()
    };
    run_out_of_space(&sample, 10, edit_and_test, |round, worked| {
        if !worked {
            test().ok();
        }
        assert_eq!(sample.last_compiler().label, round.to_string());
    });
}

#[test]
fn output_that_cannot_be_written_is_an_error() {
    let sample = Sample::new();
    let redirect = ["sh", "-c", r#"exec "$@" >/dev/full"#, "sh"];
    let ls = hd!(sample, sample.root(), "ls", "--json")
        .under(redirect)
        .output();
    assert!(!ls.status.success(), "{ls}");
    assert_worked_or_explained(&ls, "No space left");
}

#[test]
fn a_read_only_workspace_can_be_looked_at_and_says_why_it_cannot_be_changed() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    hd!(sample, dxc, "configure").ok();
    // Permissions bind root only once it has given up this capability.
    let is_root = sample.run("id", &dxc).arg("-u").ok().stdout == "0\n";
    let as_user = if is_root {
        ["setpriv", "--bounding-set=-dac_override"]
    } else {
        ["env", "--"]
    };
    let run = |arguments: &[&str]| hd!(sample, dxc).args(arguments).under(as_user).output();
    let chmod = |mode| {
        sample
            .run("chmod", sample.root())
            .args(["-R", mode, "."])
            .ok()
    };

    let before = Snapshot::of(sample.root());
    chmod("a-w");
    let looks = [&["ls"][..], &["info"], &["runs"], &["build", "--dry-run"]].map(run);
    let changes = [
        &["build"][..],
        &["clean"],
        &["link", "--build-type", "Debug"],
        &["new", "topic"],
        &["vk-use", "system"],
    ]
    .map(run);
    chmod("u+w");
    for output in looks {
        output.ok();
    }
    for output in changes {
        assert!(!output.status.success(), "{output}");
        assert_worked_or_explained(&output, "Permission denied");
    }
    before.assert_unchanged();
}
