use std::io::{IsTerminal, stderr, stdout};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use camino::Utf8PathBuf;
use hlsl_engine::{Engine, Environment, OwnJob, Plan, Terminal};

use crate::args::DryRun;
use crate::events::{EventPrinter, Verbosity};
use crate::signals::Signals;
use crate::{Failure, Outcome, Output};

/// The hidden command by which this program is the child of its own Vulkan probes.
pub const PROBE_COMMAND: &str = "vk-probe";

/// What every command starts from.
pub struct Context {
    pub engine: Engine,
    pub env: Environment,
    pub cwd: Utf8PathBuf,
    pub out: Arc<Output>,
    pub verbosity: Verbosity,
    signals: Signals,
}

impl Context {
    pub fn new(
        out: Arc<Output>,
        signals: Signals,
        verbosity: Verbosity,
        job: Option<OwnJob>,
    ) -> Result<Self, Failure> {
        let cwd = hlsl_fs::canonicalize(".").map_err(|error| {
            let message = format!("cannot use the current directory: {error}");
            Failure::refused("directory", message)
        })?;
        let env = Environment::from_env();
        let draws = stderr().is_terminal() && env.get("TERM") != Some("dumb");
        let shows_on_terminal =
            draws && (verbosity != Verbosity::Verbose || stdout().is_terminal());
        let mut terminal = Terminal::default();
        terminal.colours = shows_on_terminal
            && anstream::AutoStream::choice(&stderr()) != anstream::ColorChoice::Never;
        terminal.meters = stderr().is_terminal();
        let printer = EventPrinter::new(out.clone(), verbosity, draws);
        let words = std::env::args_os().skip(1);
        let words = words.map(|word| word.to_string_lossy().into_owned());
        let engine = Engine::new(&cwd, env.clone())
            .with_command(std::iter::once("hd".into()).chain(words))
            .with_cancel_token(signals.token.clone())
            .with_prober(hlsl_vk::Prober::new(own_program()?, [PROBE_COMMAND]))
            .with_input(std::io::stdin)
            .with_terminal(terminal)
            .on_event(move |event| {
                job.iter().for_each(|it| it.observe(event));
                printer.show(event);
            });
        Ok(Self {
            engine,
            env,
            cwd,
            out,
            verbosity,
            signals,
        })
    }

    pub fn run<T>(&self, plan: Plan<T>) -> hlsl_engine::Result<T> {
        self.signals.is_running_plan.store(true, SeqCst);
        plan.run()
    }

    /// Leaves signals to another program from now on. Fails if one has come already.
    pub fn release_signals(&self) -> Outcome {
        self.signals.is_released.store(true, SeqCst);
        self.signals.failure().map_or(Ok(()), Err)
    }

    /// Prints the plan's steps under `--dry-run`; else runs it, and `show`s its outcome.
    pub fn carry_out<T>(
        &self,
        plan: Plan<T>,
        dry: DryRun,
        show: impl FnOnce(T) -> Outcome,
    ) -> Outcome {
        match dry.dry_run {
            true => self.out.steps(&plan.preview()?.steps),
            false => show(self.run(plan)?),
        }
    }
}

pub fn own_program() -> std::io::Result<std::path::PathBuf> {
    // Linux's link still leads to this program after an upgrade has replaced it.
    Ok(match std::env::current_exe()? {
        replaced if cfg!(target_os = "linux") && !replaced.exists() => "/proc/self/exe".into(),
        program => program,
    })
}
