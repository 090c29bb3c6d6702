use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::Stdio;
use std::time::Duration;

use hlsl_fs::Environment;
use wait_timeout::ChildExt;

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
        }
    }

    /// Sets how long a child may take before it counts as hung; 10 s unless set.
    #[must_use]
    pub fn with_time_limit(mut self, time_limit: Duration) -> Self {
        self.time_limit = time_limit;
        self
    }

    /// What a program started with `env` would find.
    pub fn probe(&self, env: &Environment) -> Result<Probe> {
        self.run(env).map_err(Error::Probe)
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

    fn run(&self, env: &Environment) -> io::Result<Probe> {
        // Files, because a driver's helper process could hold a pipe open.
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut child = (env.command(&self.program))
            .args(&self.arguments)
            // So that a core dump does not land in the user's checkout.
            .current_dir(tempfile::env::temp_dir())
            .env("MESA_SHADER_CACHE_DISABLE", "true")
            .env("VK_LOADER_DEBUG", "error")
            .stdin(Stdio::piped())
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()?;
        let _open_while_we_live = child.stdin.take();
        let Some(exit) = child.wait_timeout(self.time_limit)? else {
            child.kill()?;
            // A process stuck in the kernel's half of a driver outlives SIGKILL.
            child.wait_timeout(Duration::from_secs(1))?;
            let detail = format!("no answer in {:?}", self.time_limit);
            return Ok(Probe::ended(ProbeStatus::Hung, detail));
        };
        let (stdout, stderr) = (written_to(stdout)?, written_to(stderr)?);
        let mut probe = match stdout.lines().find_map(|line| line.strip_prefix(ANSWER)) {
            Some(answer) if exit.success() => serde_json::from_str(answer)?,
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
