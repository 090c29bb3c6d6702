//! Faults at an exact system call of `hd`, which strace injects.

use std::collections::HashMap;

use hd_testkit::{Run, Sample, read};

/// The calls with which `hd` changes a file, or starts a program.
const TRACED: &str = "trace=/^(openat|write|f(data)?sync|ftruncate|(rename|unlink|mkdir|symlink)(at2?)?|rmdir|clone3?|vfork)$";

/// The `nth` call of `name`.
#[derive(Clone, Debug)]
pub struct Syscall {
    name: String,
    nth: usize,
    line: String,
}

/// Runs a command, which must succeed, and lists its calls that have an effect.
pub fn record(sample: &Sample, command: Run) -> Vec<Syscall> {
    let trace = sample.dir().join("trace");
    command
        .under(["strace", "-y", "-e", TRACED, "-o", trace.as_str()])
        .ok();
    let mut counts = HashMap::new();
    let mut calls = Vec::new();
    for line in read(&trace).lines() {
        let Some((name, arguments)) = line.split_once('(') else {
            continue;
        };
        let nth = counts.entry(name.to_owned()).or_insert(0);
        *nth += 1;
        let has_effect = match name {
            "openat" => arguments.contains("O_CREAT"),
            "write" => {
                arguments.contains(sample.dir().as_str())
                    && !["1<", "2<"]
                        .iter()
                        .any(|stream| arguments.starts_with(stream))
            }
            _ => !name.contains(' '),
        };
        if has_effect {
            calls.push(Syscall {
                name: name.into(),
                nth: *nth,
                line: line.into(),
            });
        }
    }
    calls
}

impl Syscall {
    /// Whether a full disk can make it fail.
    pub fn needs_space(&self) -> bool {
        let frees = ["unlink", "rmdir", "clone", "vfork"]
            .iter()
            .any(|name| self.name.starts_with(name));
        !frees && !self.line.contains("= -1")
    }

    /// Makes the command meet a fault, such as `signal=KILL`, at this call.
    pub fn inject(&self, fault: &str, command: Run) -> Run {
        let Self { name, nth, .. } = self;
        let (trace, inject) = (
            format!("trace={name}"),
            format!("inject={name}:{fault}:when={nth}"),
        );
        command.under(["strace", "-o", "/dev/null", "-e", &trace, "-e", &inject])
    }
}
