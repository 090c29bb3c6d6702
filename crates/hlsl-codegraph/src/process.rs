//! Starting and finding processes.

use std::process::{Command, ExitStatus, Output};
use std::time::{SystemTime, UNIX_EPOCH};

use hlsl_process::Process;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

use crate::{Error, Result};

const OUTPUT_LINES_SHOWN: usize = 12;

/// A process's start time is known only to about a second.
const START_TIME_SLACK_SECONDS: u64 = 2;

pub(crate) fn describe(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    words.join(" ")
}

/// Turns a run that gave no exit status into an error.
pub(crate) fn ended(ran: Result<Output, hlsl_process::Error>, command: &Command) -> Result<Output> {
    ran.map_err(|cause| match cause {
        hlsl_process::Error::Interrupted => Error::Interrupted,
        cause => Error::Spawn {
            program: command.get_program().to_string_lossy().into(),
            cause: cause.into(),
        },
    })
}

pub(crate) fn failure(command: &Command, status: ExitStatus, output: &[u8]) -> Error {
    let output = String::from_utf8_lossy(output);
    let lines: Vec<_> = output.trim().lines().collect();
    Error::Failed {
        command: describe(command),
        status,
        output: lines[lines.len().saturating_sub(OUTPUT_LINES_SHOWN)..].join("\n"),
    }
}

/// The standard output of a command that must succeed.
pub(crate) fn capture(command: &mut Command) -> Result<Vec<u8>> {
    stdout(Process::new(command).output(), command)
}

/// The standard output of a run of `command` that must have succeeded.
pub(crate) fn stdout(
    ran: Result<Output, hlsl_process::Error>,
    command: &Command,
) -> Result<Vec<u8>> {
    let output = ended(ran, command)?;
    if !output.status.success() {
        return Err(failure(command, output.status, &output.stderr));
    }
    Ok(output.stdout)
}

/// Whether the process that had `pid` at `time` still runs. A zombie does not,
/// nor does a later process with the same number.
pub(crate) fn still_runs(pid: u32, time: SystemTime) -> bool {
    let Ok(mut system) = System::new() else {
        return false;
    };
    let pid = Pid::from_u32(pid);
    let only = ProcessesToUpdate::Some(&[pid]);
    system.refresh_processes_specifics(only, true, ProcessRefreshKind::nothing());
    let time = time.duration_since(UNIX_EPOCH).unwrap_or_default();
    system.process(pid).is_some_and(|process| {
        process.status() != ProcessStatus::Zombie
            && process.start_time() <= time.as_secs() + START_TIME_SLACK_SECONDS
    })
}
