//! The log that lit keeps of one test.
//!
//! Its internal shell, which the offload suite uses, logs each `RUN` line and
//! then each program of that line with its streams and exit status. Under an
//! external shell there is only a `set -x` trace mixed into stderr.
//! DXC's old lit has no trace: it lists the script, and then all that was printed.

use crate::failure::layer;

/// One program of a `RUN` line.
#[derive(Clone, Debug, Default)]
pub(crate) struct Process<'a> {
    pub command_line: &'a str,
    pub stdout: Vec<&'a str>,
    pub stderr: Vec<&'a str>,
    /// As lit prints it, when it is not zero: `1`, `-11`, `0xc0000005`.
    pub exit_status: Option<&'a str>,
    pub timed_out: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Transcript<'a> {
    /// The `RUN` lines that were reached, after substitution.
    pub commands: Vec<&'a str>,
    /// The programs of the last of them.
    pub last_pipeline: Vec<Process<'a>>,
    /// The lines since then that no one program is known to have written.
    pub loose_lines: Vec<&'a str>,
    /// The first program, of any line, that Vulkan's validation layer objected to.
    pub objected_to: Option<Process<'a>>,
}

const KILLED_BY_SIGPIPE: &str = "-13";

/// Of a longer log, this many lines at each end are looked at. A line takes
/// many times its own size here.
const LINES_AT_EACH_END: usize = 50_000;

impl<'a> Transcript<'a> {
    pub(crate) fn parse(log: &'a str) -> Self {
        let mut transcript = Self::default();
        let mut in_stderr = false;
        let mut lines = lines_at_ends(log);
        while let Some(line) = lines.next() {
            if let Some(text) = line.strip_prefix("# |") {
                if let Some(process) = transcript.last_pipeline.last_mut() {
                    let stream = match in_stderr {
                        true => &mut process.stderr,
                        false => &mut process.stdout,
                    };
                    stream.push(text.strip_prefix(' ').unwrap_or(text));
                }
            } else if let Some(title) = line.strip_prefix("# .---") {
                in_stderr = title.starts_with("command stderr");
            } else if line.starts_with("# RUN: at line") {
                if !line.ends_with("has no command after substitutions") {
                    transcript.start_command(lines.next().unwrap_or_default());
                }
            } else if line == "Script:" {
                let script = lines.by_ref().skip(1).take_while(|line| *line != "--");
                script.for_each(|command| transcript.add_untraced(command));
            } else {
                transcript.read_line(line);
            }
        }
        transcript.note_objection();
        transcript
    }

    /// The program that made the test fail. In a pipeline that is the first
    /// to fail: the later ones only saw its broken output.
    pub(crate) fn culprit(&self) -> Option<&Process<'a>> {
        self.last_pipeline.iter().find(|process| {
            let status = process.exit_status;
            process.timed_out || status.is_some_and(|status| status != KILLED_BY_SIGPIPE)
        })
    }

    /// A program behind `not` is meant to do wrong.
    fn note_objection(&mut self) {
        let is_objected_to = |process: &&Process| {
            let mut printed = process.stderr.iter().chain(&process.stdout);
            !process.command_line.starts_with("not ") && printed.any(|it| it.contains(layer::ERROR))
        };
        if self.objected_to.is_none() {
            self.objected_to = self.last_pipeline.iter().find(is_objected_to).cloned();
        }
    }

    fn start_command(&mut self, command: &'a str) {
        self.note_objection();
        self.commands.push(command.trim());
        self.last_pipeline.clear();
        self.loose_lines.clear();
    }

    /// A GoogleTest case's command, or one of the `RUN` lines that DXC's lit lists
    /// whether they were reached or not. Any of their programs may have failed.
    fn add_untraced(&mut self, command: &'a str) {
        self.commands.push(command.trim());
        let programs = command.split(" | ").map(|command_line| Process {
            command_line,
            ..Process::default()
        });
        self.last_pipeline.extend(programs);
    }

    fn read_line(&mut self, line: &'a str) {
        let traced = line.strip_prefix("+ ");
        if let Some(command_line) = line.strip_prefix("# executed command: ").or(traced) {
            self.last_pipeline.push(Process {
                command_line,
                ..Process::default()
            });
        } else if let Some(error) = line.strip_prefix("# error: command ")
            && let Some(process) = self.last_pipeline.last_mut()
        {
            match error.strip_prefix("failed with exit status: ") {
                Some(status) => process.exit_status = Some(status),
                None => process.timed_out |= error == "reached timeout: True",
            }
        } else if let Some((command, _)) = line.rsplit_once(" # RUN: at line ") {
            self.start_command(command);
        } else if !is_framing(line) {
            self.loose_lines.push(line);
        }
    }
}

fn lines_at_ends(log: &str) -> impl Iterator<Item = &str> {
    let count = match log.len() > 2 * LINES_AT_EACH_END {
        true => log.lines().count(),
        false => 0,
    };
    let middle = LINES_AT_EACH_END..count.saturating_sub(LINES_AT_EACH_END);
    let numbered = log.lines().enumerate();
    numbered.filter_map(move |(number, line)| (!middle.contains(&number)).then_some(line))
}

fn is_framing(line: &str) -> bool {
    let starts = ["Exit Code: ", "Command Output (", "# `---", "# note: "];
    matches!(line.trim(), "" | "--") || starts.iter().any(|start| line.starts_with(start))
}
