//! Each command is killed as it starts its nth git, for every n.

use std::fs::File;

use hd_testkit::{Repo, Sample, hd, read, write, write_program};

use crate::{NESTED, listed, unborn};

/// Puts a `git` on PATH that counts down, and at zero runs `action` first.
/// Git's own children find the real one.
fn arm(sample: &Sample, calls: usize, action: &str) {
    let real = hlsl_fs::Environment::from_env().which("git").unwrap();
    write(sample.dir().join("countdown"), calls.to_string());
    let script = format!(
        r#"left=$(cat "$HD_SAMPLE_DIR/countdown")
echo $((left - 1)) >"$HD_SAMPLE_DIR/countdown"
[ "$left" -ne 0 ] || {{ {action}; }}
exec '{real}' "$@""#
    );
    write_program(sample.bin().join("git"), &script);
}

/// Whether the command was killed. The git that it leaves still runs.
fn killed_at(sample: &Sample, call: usize, command: &str) -> bool {
    arm(sample, call, "kill -9 $PPID");
    let output = hd!(sample, sample.root()).args(command.split(' ')).output();
    // The script itself may still be running.
    fs_err::remove_file(sample.bin().join("git")).unwrap();
    let was_killed = output.status.code().is_none();
    assert!(was_killed || output.status.success(), "{output}");
    was_killed
}

#[test]
fn new_is_all_or_nothing_and_can_be_repeated() {
    let sample = Sample::new();
    for call in 0.. {
        let command = format!("new b{call} --repos dxc,offload");
        let was_killed = killed_at(&sample, call, &command);
        let paths = [Repo::Dxc, Repo::Offload]
            .map(|repo| sample.checkout(repo).with_extension(format!("b{call}")));
        assert_eq!(paths[0].exists(), paths[1].exists());
        hd!(sample, sample.root()).args(command.split(' ')).ok();
        assert!(paths[0].join(NESTED).join("NEWS").exists());
        for path in &paths {
            let status = sample.git(path, ["status", "--porcelain", "--branch"]);
            assert_eq!(status, format!("## b{call}"));
            assert_eq!(
                sample.git(path, ["worktree", "list"]).lines().count(),
                call + 2
            );
        }
        if !was_killed {
            return assert!(call > 10);
        }
    }
}

#[test]
fn setup_resumes() {
    for call in 0.. {
        let sample = unborn();
        let was_killed = killed_at(&sample, call, "setup --only dxc");
        hd!(sample, sample.root(), "setup", "--only", "dxc").ok();
        let status = sample.git(sample.root(), ["submodule", "status", "--recursive"]);
        assert_eq!(
            status.lines().filter(|line| line.starts_with(' ')).count(),
            2,
            "{call}: {status}"
        );
        assert_eq!(sample.git_status(sample.root()), "", "{call}");
        assert_eq!(
            sample.git(
                sample.checkout(Repo::Dxc),
                ["status", "--porcelain", "--ignored"]
            ),
            ""
        );
        if !was_killed {
            return assert!(call > 10);
        }
    }
}

#[test]
fn a_clone_that_is_stopped_half_way_is_waited_for_and_done_again() {
    for (signal, whole_group) in [("TERM", false), ("KILL", true), ("KILL", false)] {
        let sample = unborn();
        // The server stalls once the clone has made its directory.
        let (gate, arrived) = (sample.dir().join("gate"), sample.dir().join("arrived"));
        let closed = File::create(&gate).unwrap();
        closed.lock().unwrap();
        let stall = sample.bin().join("stall");
        write_program(
            &stall,
            &format!("echo >'{arrived}'; flock -s '{gate}' true; exec \"$@\""),
        );
        sample.git(
            sample.root(),
            [
                "config",
                "--global",
                "uploadpack.packObjectsHook",
                stall.as_str(),
            ],
        );

        let mut setup = hd!(sample, sample.root(), "setup", "--only", "llvm").spawn();
        setup.wait_until("the clone stalls", |_| arrived.exists());
        match whole_group {
            true => setup.signal_group(signal),
            false => setup.signal(signal),
        }
        assert_eq!(
            setup.wait().status.code(),
            (signal == "TERM").then_some(143)
        );
        assert_eq!(listed(&sample), [""; 0]);

        let mut again = hd!(sample, sample.root(), "setup", "--only", "llvm").spawn();
        if signal == "KILL" && !whole_group {
            again.wait_for_stderr("waiting for git");
        }
        closed.unlock().unwrap();
        again.wait().ok();
        assert_eq!(read(sample.checkout(Repo::Llvm).join("NEWS")), "Change 3\n");
    }
}
