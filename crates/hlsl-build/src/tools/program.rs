use std::io;
use std::process::Command;
use std::time::Duration;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use hlsl_process::{Group, Process, Stream};

use super::Fault;

/// Enough for CMake to try a compiler on a busy machine.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// A program that has been seen to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// Where it is.
    pub path: Utf8PathBuf,
    /// Its version, such as `3.25.1`; empty if it gave none.
    pub version: String,
}

impl Program {
    /// Finds a program on `PATH`, and asks for its `--version`.
    pub fn find(name: &str, env: &Environment) -> Result<Self, Fault> {
        Self::at(&env.which(name).ok_or(Fault::Missing)?, env)
    }

    /// Asks the program at a path for its `--version`.
    pub fn at(path: &Utf8Path, env: &Environment) -> Result<Self, Fault> {
        let banner = run(path, env, |command| command.arg("--version"))?;
        let mut words = banner.split(|c: char| !c.is_ascii_digit() && c != '.');
        let version = words.find(|word| numbers(word).len() > 1);
        Ok(Self {
            path: path.into(),
            version: version.unwrap_or_default().trim_end_matches('.').into(),
        })
    }

    /// Whether its version is `minimum`, such as `3.31`, or later.
    pub fn is_at_least(&self, minimum: &str) -> bool {
        let mut own = numbers(&self.version);
        own.resize(4, 0);
        own >= numbers(minimum)
    }
}

fn numbers(version: &str) -> Vec<u32> {
    let parts = version.split('.');
    parts.map_while(|part| part.parse().ok()).collect()
}

/// Runs a program, and returns all that it printed. It is
/// `Broken` if it fails or takes too long.
pub(crate) fn run(
    program: &Utf8Path,
    env: &Environment,
    prepare: impl FnOnce(&mut Command) -> &mut Command,
) -> Result<String, Fault> {
    output(prepare(&mut env.command(program))).map_err(|cause| broken(program, cause))
}

pub(super) fn broken(program: &Utf8Path, cause: impl ToString) -> Fault {
    Fault::Broken {
        program: program.into(),
        cause: cause.to_string(),
    }
}

fn output(command: &mut Command) -> io::Result<String> {
    // A file, so that a child which never closes its output cannot hold us.
    let log = tempfile::NamedTempFile::new()?;
    let status = Process::new(command)
        .redirect(Stream::Stdout, log.as_file().try_clone()?)
        .redirect(Stream::Stderr, log.as_file().try_clone()?)
        .group(Group::Callers)
        .time_limit(TIME_LIMIT)
        .stream(|_, _| ())?;
    let printed = String::from_utf8_lossy(&fs_err::read(log.path())?).into_owned();
    if status.success() {
        return Ok(printed);
    }
    Err(io::Error::other(
        gist(&printed).unwrap_or(status.to_string()),
    ))
}

/// The line of a failed program's output that best names the cause.
fn gist(printed: &str) -> Option<String> {
    let lines = printed.lines().map(str::trim);
    let lines = Vec::from_iter(lines.filter(|line| !line.is_empty() && !line.starts_with("-- ")));
    // CMake's own headline gives only a position in one of its modules.
    let mut body = lines
        .iter()
        .filter(|line| !line.starts_with("CMake Error at"));
    let telling = ["error:", "cannot find", "not found", "Could not"];
    let best = (body.clone()).find(|line| telling.iter().any(|mark| line.contains(mark)));
    best.or_else(|| body.next()).map(|line| (*line).into())
}
