use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::Stdio;
use std::time::Duration;

use hlsl_fs::Environment;
use hlsl_process::{CancelToken, Process, Stream};

use crate::layer::without_layers;
use crate::{Driver, Error, Layer, Probe, ProbeStatus, Result, loader};

/// Starts the line that holds the answer: drivers print to stdout too.
const ANSWER: &str = "hlsl-vk probe 1: ";

/// The child's half of a probe: loads the Vulkan loader into this process,
/// enumerates devices and writes the answer. It may crash or never return.
///
/// The child's stdin closes when its parent dies. A child that exits then
/// leaves no hung process behind.
pub fn answer_probe(mut stdout: impl Write) -> io::Result<()> {
    let answer = serde_json::to_string(&loader::enumerate())?;
    writeln!(stdout, "\n{ANSWER}{answer}")?;
    stdout.flush()
}

/// Asks the Vulkan loader for its devices in child processes, so that no driver
/// can take the caller down.
#[derive(Clone, Debug)]
pub struct Prober {
    program: OsString,
    arguments: Vec<OsString>,
    time_limit: Duration,
    cancel: CancelToken,
}

impl Prober {
    /// A prober whose child is `program`, at an absolute path. Given
    /// `arguments`, it must call [`answer_probe`] and exit with success.
    pub fn new(
        program: impl Into<OsString>,
        arguments: impl IntoIterator<Item: Into<OsString>>,
    ) -> Self {
        Self {
            program: program.into(),
            arguments: arguments.into_iter().map(Into::into).collect(),
            time_limit: Duration::from_secs(10),
            cancel: CancelToken::default(),
        }
    }

    /// Sets how long a child may take before it counts as hung; 10 s unless set.
    #[must_use]
    pub fn with_time_limit(mut self, time_limit: Duration) -> Self {
        self.time_limit = time_limit;
        self
    }

    /// Lets `cancel` stop the children, and end a probe with [`Error::Interrupted`].
    #[must_use]
    pub fn with_cancel_token(self, cancel: CancelToken) -> Self {
        Self { cancel, ..self }
    }

    /// What a program started with `env` would find.
    pub fn probe(&self, env: &Environment) -> Result<Probe> {
        match self.run(env) {
            Err(hlsl_process::Error::Interrupted) => Err(Error::Interrupted),
            Err(late @ hlsl_process::Error::TimedOut(_)) => {
                Ok(Probe::ended(ProbeStatus::Hung, late.to_string()))
            }
            ran => ran.map_err(|error| Error::Probe(error.into())),
        }
    }

    /// Loads each driver alone, with no layer, all at the same time. One that
    /// has a problem is `Failed` without being loaded.
    pub fn probe_each(&self, drivers: &[Driver], env: &Environment) -> Result<Vec<Probe>> {
        let bare = without_layers(env, &Layer::discover(env));
        side_by_side(drivers, |driver| {
            if let Some(problem) = driver.problem() {
                return Ok(Probe::ended(ProbeStatus::Failed, problem.to_string()));
            }
            let mut env = bare.clone();
            driver.pin(&mut env);
            self.probe(&env)
        })
    }

    fn run(&self, env: &Environment) -> Result<Probe, hlsl_process::Error> {
        // Files, because a driver's helper process could hold a pipe open.
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut command = env.command(&self.program);
        command
            .args(&self.arguments)
            // So that a core dump does not land in the user's checkout.
            .current_dir(tempfile::env::temp_dir())
            .env("MESA_SHADER_CACHE_DISABLE", "true")
            .env("VK_LOADER_DEBUG", "error");
        let exit = Process::new(&mut command)
            .stdin(Stdio::piped())
            .redirect(Stream::Stdout, stdout.try_clone()?)
            .redirect(Stream::Stderr, stderr.try_clone()?)
            .time_limit(self.time_limit)
            .cancel_when(&|| self.cancel.is_cancelled())
            .stream(|_, _| ())?;
        let (stdout, stderr) = (written_to(stdout)?, written_to(stderr)?);
        let mut probe = match stdout.lines().find_map(|line| line.strip_prefix(ANSWER)) {
            Some(answer) if exit.success() => {
                serde_json::from_str(answer).map_err(io::Error::from)?
            }
            _ => Probe::ended(ProbeStatus::Crashed, exit.to_string()),
        };
        let complaint = stderr.lines().map(str::trim).find(|line| !line.is_empty());
        if let (Some(detail), Some(complaint)) = (&mut probe.detail, complaint) {
            let words: Vec<_> = complaint.split_whitespace().collect();
            *detail = format!("{detail}; {}", words.join(" "));
        }
        Ok(probe)
    }
}

fn written_to(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Runs `probe` on every item at once, so that the time limit passes only once.
pub(crate) fn side_by_side<T: Sync>(
    items: &[T],
    probe: impl Fn(&T) -> Result<Probe> + Sync,
) -> Result<Vec<Probe>> {
    std::thread::scope(|scope| {
        let threads = Vec::from_iter(items.iter().map(|item| scope.spawn(|| probe(item))));
        let joined = threads.into_iter().map(|thread| thread.join());
        joined
            .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
