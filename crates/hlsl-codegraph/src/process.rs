//! Starting and finding processes.

use std::process::{Command, ExitStatus};
use std::time::{SystemTime, UNIX_EPOCH};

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

pub(crate) fn cannot_spawn(command: &Command, cause: std::io::Error) -> Error {
    Error::Spawn {
        program: command.get_program().to_string_lossy().into(),
        cause,
    }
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
    let output = command.output().map_err(|e| cannot_spawn(command, e))?;
    if !output.status.success() {
        return Err(failure(command, output.status, &output.stderr));
    }
    Ok(output.stdout)
}

/// Puts a command out of reach of a signal sent to our process group.
pub(crate) fn shield(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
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
