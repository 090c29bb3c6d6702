//! Stopping the sample's CMake, Ninja or lit at a known point.

use std::fs::File;

use camino::Utf8PathBuf;
use sysinfo::{Pid, ProcessStatus, ProcessesToUpdate, System};

use crate::{Running, Sample, read, wait_until, write};

#[cfg(unix)]
const WAIT_AT_GATE: &str = r#"echo "$$ $PWD" >>"$0.arrivals"; exec flock -s "$0.lock" true"#;
#[cfg(windows)]
const WAIT_AT_GATE: &str = include_str!("gate.py");

/// A point at which the miniature projects call a hook.
#[derive(Clone, Copy, Debug)]
pub enum Point {
    /// Each CMake run, after its cached answers are settled.
    Configure,
    /// The link of `clang`, `dxc` or `offloader`, and the target `gate`, which
    /// is never up to date.
    Build,
    /// `install-distribution`, between two of its files.
    Install,
    /// Each test that gets as far as `offloader`, and each of LLVM's and DXC's.
    Test,
}

/// Holds everything that reaches its [`Point`] until it is dropped.
#[derive(Debug)]
pub struct Gate {
    lock: File,
    hook: Utf8PathBuf,
}

/// A process that reached a [`Gate`].
#[derive(Debug)]
pub struct Arrival {
    /// The waiting process.
    pub pid: u32,
    /// Its current directory, which is inside the build tree.
    pub directory: Utf8PathBuf,
}

impl Arrival {
    /// Whether the process is gone, or only waits to be reaped.
    pub fn has_ended(&self) -> bool {
        let (mut system, pid) = (System::new().unwrap(), Pid::from_u32(self.pid));
        system.refresh_processes(ProcessesToUpdate::Some(&[pid]), true);
        (system.process(pid)).is_none_or(|it| it.status() == ProcessStatus::Zombie)
    }
}

impl Sample {
    /// Runs a `sh` script at a point, inside the build tree. If the script
    /// fails, so does that step. An empty script undoes it.
    pub fn hook(&self, point: Point, script: &str) {
        crate::machine::require_sh();
        hlsl_fs::replace(&self.hook_file(point), script).unwrap();
    }

    /// Closes a gate, in place of the point's hook.
    pub fn gate(&self, point: Point) -> Gate {
        let hook = self.hook_file(point);
        write(hook.with_extension("arrivals"), "");
        let lock = File::create(hook.with_extension("lock")).unwrap();
        lock.lock().unwrap();
        hlsl_fs::replace(&hook, WAIT_AT_GATE).unwrap();
        Gate { lock, hook }
    }

    fn hook_file(&self, point: Point) -> Utf8PathBuf {
        let name = format!("{point:?}").to_lowercase();
        self.dir().join("hooks").join(name)
    }
}

impl Gate {
    /// Who has reached the gate so far.
    pub fn arrivals(&self) -> Vec<Arrival> {
        let parse = |line: &str| {
            let (pid, directory) = line.split_once(' ').unwrap();
            Arrival {
                pid: pid.parse().unwrap(),
                directory: directory.into(),
            }
        };
        let arrivals = read(self.hook.with_extension("arrivals"));
        arrivals.lines().map(parse).collect()
    }

    /// Waits until this many have reached the gate.
    #[track_caller]
    pub fn wait_for(&self, count: usize) {
        wait_until("the gate is reached", || self.arrivals().len() >= count);
    }

    /// Waits for the first arrival, and panics if `command` ends before it.
    #[track_caller]
    pub fn wait_under(&self, command: &mut Running) {
        command.wait_until("the gate was reached", |_| !self.arrivals().is_empty());
    }

    /// Lets everything through from now on.
    pub fn open(self) {}
}

impl Drop for Gate {
    fn drop(&mut self) {
        // Wine reports a failure, though it has let go.
        let _ = self.lock.unlock();
    }
}
