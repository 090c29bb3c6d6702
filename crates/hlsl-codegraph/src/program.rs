//! The `codegraph` program.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::ErrorKind;
use std::process::Command;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use hlsl_process::{Group, Process, Stream};
use hlsl_worktree::Worktree;
use semver::Version;
use serde::Deserialize;

use crate::database::Database;
use crate::index_lock::IndexLock;
use crate::{Error, Observer, Result, process};

/// The first release that reads a worktree's own `info/exclude`.
const READS_INFO_EXCLUDE: Version = Version::new(1, 6, 1);

#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) path: Utf8PathBuf,
    pub(crate) version: Version,
    /// The name of the index's directory in each checkout.
    pub(crate) dir_name: String,
    pub(crate) env: Environment,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Status {
    pub(crate) project_path: Utf8PathBuf,
    #[serde(default)]
    pub(crate) node_count: u64,
}

impl Program {
    pub(crate) fn find(env: &Environment) -> Result<Self> {
        let path = env.which("codegraph").ok_or(Error::ProgramMissing)?;
        let dir_name = dir_name(env).to_owned();
        let mut env = env.clone();
        // Left to itself, CodeGraph picks another name on a Windows drive in WSL.
        env.set("CODEGRAPH_DIR", &dir_name);
        env.set("DO_NOT_TRACK", "1");

        let mut command = env.command(&path);
        let output = process::capture(command.arg("--version"))?;
        let version = Version::parse(String::from_utf8_lossy(&output).trim())
            .map_err(|cause| unexpected(&command, cause))?;
        Ok(Self {
            path,
            version,
            dir_name,
            env,
        })
    }

    pub(crate) fn reads_info_exclude(&self) -> bool {
        self.version >= READS_INFO_EXCLUDE
    }

    pub(crate) fn dir(&self, worktree: &Worktree) -> Utf8PathBuf {
        worktree.path().join(&self.dir_name)
    }

    pub(crate) fn database(&self, worktree: &Worktree) -> Database {
        Database::in_dir(&self.dir(worktree))
    }

    /// Waits for a CodeGraph that we did not start, such as an agent's server.
    /// While its lock is taken, `sync` of 1.4.1 does nothing and reports success.
    pub(crate) fn wait_until_idle(
        &self,
        worktree: &Worktree,
        observer: &dyn Observer,
    ) -> Result<()> {
        let lock = self.dir(worktree).join("codegraph.lock");
        let holder = || {
            let pid = std::fs::read_to_string(&lock).ok()?.trim().parse().ok()?;
            process::still_runs(pid, lock.metadata().ok()?.modified().ok()?).then_some(pid)
        };
        let name = || format!("CodeGraph, process {}", holder().unwrap_or_default());
        hlsl_fs::wait_for(
            || Ok(holder().is_none().then_some(())),
            || observer.waiting(&name()),
            || observer.is_interrupted(),
        )?;
        // CodeGraph would take a zombie or a reused number for the holder.
        match fs_err::remove_file(&lock) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => Ok(removed?),
        }
    }

    /// Runs `init` or `sync`, with its output in the lock's log.
    pub(crate) fn run(
        &self,
        verb: &str,
        worktree: &Worktree,
        lock: &IndexLock,
        observer: &dyn Observer,
    ) -> Result<()> {
        let log: File = fs_err::File::create(lock.log())?.into();
        let mut command = self.command(verb, worktree);
        let ran = Process::new(&mut command)
            .stdin(lock.stdin()?)
            .redirect(Stream::Stdout, log.try_clone()?)
            .redirect(Stream::Stderr, log)
            // An observer may never cancel, and then only Ctrl-C can stop it.
            .group(Group::Callers)
            .cancel_when(&|| observer.is_interrupted())
            .output();
        let status = process::ended(ran, &command)?.status;
        if !status.success() {
            return Err(process::failure(
                &command,
                status,
                &fs_err::read(lock.log())?,
            ));
        }
        Ok(())
    }

    pub(crate) fn status(&self, worktree: &Worktree, lock: &IndexLock) -> Result<Status> {
        let mut command = self.command("status", worktree);
        let status = Process::new(command.arg("--json")).stdin(lock.stdin()?);
        let output = process::stdout(status.output(), &command)?;
        serde_json::from_slice(&output).map_err(|cause| unexpected(&command, cause))
    }

    fn command(&self, verb: &str, worktree: &Worktree) -> Command {
        let mut command = self.env.command(&self.path);
        command.arg(verb).arg(worktree.path());
        command.current_dir(worktree.path());
        command
    }
}

/// CodeGraph ignores a `CODEGRAPH_DIR` that is not a plain name.
pub(crate) fn dir_name(env: &Environment) -> &str {
    let is_plain = |name: &&str| Utf8Path::new(name).file_name() == Some(name);
    env.get("CODEGRAPH_DIR")
        .filter(is_plain)
        .unwrap_or(".codegraph")
}

/// What the last run warned of, such as a part of `codegraph.json` that it
/// ignored. Each is followed by a JavaScript object, which is dropped.
pub(crate) fn warnings(lock: &IndexLock) -> Result<Vec<String>> {
    let log = fs_err::read(lock.log())?;
    let log = String::from_utf8_lossy(&log);
    let lines = log
        .lines()
        .filter_map(|line| line.split_once("[CodeGraph] "));
    let messages = lines.filter_map(|(_, rest)| rest.split(" {").next());
    Ok(BTreeSet::from_iter(messages)
        .into_iter()
        .map(Into::into)
        .collect())
}

fn unexpected(command: &Command, cause: impl ToString) -> Error {
    Error::UnexpectedOutput {
        command: process::describe(command),
        cause: cause.to_string(),
    }
}
