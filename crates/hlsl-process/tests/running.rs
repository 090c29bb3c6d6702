//! Real children, run to their end or stopped.

#![cfg(target_os = "linux")]

use std::cell::RefCell;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use hlsl_process::{CancelToken, Error, Group, Process, Step, Stream};

/// Starts a grandchild that ignores SIGINT and prints its id, then waits.
const STUBBORN: &str = r#"sh -c 'trap "" INT; echo $$; exec sleep 600' & wait"#;

fn sh(script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    command
}

fn runs(pid: &str) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{}/status", pid.trim()));
    status.is_ok_and(|status| !status.contains("State:\tZ"))
}

/// Cancels the script once it has printed a line, and gives all that it printed.
fn cancel_at_first_line(script: &str, group: Group) -> String {
    let printed = RefCell::new(String::new());
    let ran = Process::new(&mut sh(script))
        .group(group)
        .cancel_when(&|| printed.borrow().contains('\n'))
        .stream(|_, bytes| *printed.borrow_mut() += str::from_utf8(bytes).unwrap());
    assert!(matches!(ran, Err(Error::Interrupted)), "{ran:?}");
    printed.into_inner()
}

#[test]
fn both_outputs_are_captured_whole_with_the_status() {
    let mut command = sh("head -c 300000 /dev/zero; echo complaint >&2; exit 3");
    let plain = Process::new(&mut command).output().unwrap();
    assert_eq!(plain.stdout.len(), 300_000);
    assert_eq!(plain.stderr, b"complaint\n");
    assert_eq!(plain.status.code(), Some(3));
    let cancellable = Process::new(&mut command).cancel_when(&|| false).output();
    assert_eq!(cancellable.unwrap(), plain);
}

#[test]
fn output_is_handed_on_while_the_child_runs() {
    let (input, mut answer) = std::io::pipe().unwrap();
    let mut seen = Vec::new();
    let status = Process::new(&mut sh("echo question; read word; echo $word >&2"))
        .stdin(input)
        .stream(|stream, bytes| {
            seen.push((stream, String::from_utf8_lossy(bytes).into_owned()));
            std::io::Write::write_all(&mut answer, b"answer\n").unwrap();
        });
    assert!(status.unwrap().success());
    assert_eq!(seen[0], (Stream::Stdout, "question\n".into()));
    assert_eq!(seen[1..], [(Stream::Stderr, "answer\n".into())]);
}

#[test]
fn an_output_can_go_to_a_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let output = Process::new(&mut sh("echo kept; echo piped >&2"))
        .redirect(Stream::Stdout, file.reopen().unwrap())
        .output();
    assert_eq!(output.unwrap().stderr, b"piped\n");
    assert_eq!(std::fs::read(file).unwrap(), b"kept\n");
}

#[test]
fn a_child_leaves_our_group_only_if_we_can_stop_it_or_ask_for_that() {
    let ours = nix::unistd::getpgrp().to_string();
    let stays = |set: fn(Process) -> Process| {
        let mut command = sh("cut -d ' ' -f 5 /proc/$$/stat");
        let output = set(Process::new(&mut command)).output().unwrap();
        output.stdout.trim_ascii() == ours.as_bytes()
    };
    assert!(stays(|it| it));
    assert!(stays(|it| it.cancel_when(&|| false).group(Group::Callers)));
    assert!(!stays(|it| it.cancel_when(&|| false)));
    assert!(!stays(|it| it.time_limit(Duration::MAX)));
    assert!(!stays(|it| it.group(Group::Shielded)));
}

#[test]
fn a_time_limit_kills_the_child_and_what_it_started() {
    // Longer each time, until the grandchild starts within it.
    for limit in (0..).map(|doublings| Duration::from_millis(100 << doublings)) {
        let mut pid = String::new();
        let ran = Process::new(&mut sh(STUBBORN))
            .time_limit(limit)
            .stream(|_, bytes| pid += str::from_utf8(bytes).unwrap());
        assert!(matches!(ran, Err(Error::TimedOut(it)) if it == limit));
        if !pid.is_empty() {
            return assert!(!runs(&pid));
        }
    }
}

#[test]
fn a_cancelled_child_gets_sigint_and_may_still_report() {
    // A shell's background job ignores SIGINT, and passes that on unless it has a handler.
    let always = std::sync::Arc::new(true.into());
    signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, always).unwrap();
    let script = "trap 'echo report; exit' INT; echo ready; while :; do :; done";
    for group in [Group::Own, Group::Callers] {
        assert_eq!(cancel_at_first_line(script, group), "ready\nreport\n");
    }
}

#[test]
fn cancelling_kills_a_grandchild_that_ignores_sigint() {
    for group in [Group::Own, Group::Callers] {
        assert!(!runs(&cancel_at_first_line(STUBBORN, group)), "{group:?}");
    }
}

#[test]
fn cancelling_kills_a_child_that_ignores_sigint_and_an_orphan_in_its_group() {
    let script = "trap '' INT; echo $$ $(sleep 600 >/dev/null & echo $!); exec sleep 600";
    let pids = cancel_at_first_line(script, Group::Own);
    let running = Vec::from_iter(pids.split(' ').map(runs));
    assert_eq!(running, [false, false]);
}

#[test]
fn a_daemon_is_spared_and_cannot_hold_the_run() {
    let script = "setsid sh -c 'echo $$; exec sleep 600' & wait";
    let pid = cancel_at_first_line(script, Group::Own);
    assert!(runs(&pid));
    sh(&format!("kill {pid}")).status().unwrap();
}

#[test]
fn one_of_two_children_is_cancelled_and_the_other_goes_on() {
    let both = CancelToken::default();
    let (doomed, spared) = (both.child(), both.child());
    let (input, release) = std::io::pipe().unwrap();
    let (ready, readies) = mpsc::channel();
    let run = |token: &CancelToken, input: Stdio| {
        Process::new(&mut sh("echo ready; exec cat"))
            .stdin(input)
            .cancel_when(&|| token.is_cancelled())
            .stream(|_, _| ready.send(()).unwrap())
    };
    std::thread::scope(|scope| {
        let first = scope.spawn(|| run(&doomed, Stdio::piped()));
        let second = scope.spawn(|| run(&spared, input.into()));
        readies.iter().take(2).for_each(drop);
        doomed.cancel();
        assert!(matches!(first.join().unwrap(), Err(Error::Interrupted)));
        drop(release);
        assert!(second.join().unwrap().unwrap().success());
    });
    assert!(!both.is_cancelled() && !spared.is_cancelled());
    both.cancel();
    assert!(spared.child().is_cancelled());
}

#[test]
fn nothing_starts_once_cancelled() {
    let mut missing = Command::new("/no/such/program");
    let ran = Process::new(&mut missing).cancel_when(&|| true).output();
    assert!(matches!(ran, Err(Error::Interrupted)));
    let ran = Process::new(&mut missing).cancel_when(&|| false).output();
    assert!(matches!(ran, Err(Error::Io(it)) if it.kind() == std::io::ErrorKind::NotFound));
}

#[test]
fn a_step_names_a_program_only_if_it_runs_one() {
    let json = |step: &Step| serde_json::to_string(step).unwrap();
    let step = Step::new("why");
    assert_eq!(json(&step), r#"{"reason":"why"}"#);
    assert_eq!(
        json(&step.running(vec!["ninja".into()], "/build")),
        r#"{"reason":"why","argv":["ninja"],"cwd":"/build"}"#
    );
}
