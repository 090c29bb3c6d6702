use std::fmt::Display;
use std::io::Read;
use std::sync::Arc;

use camino::Utf8PathBuf;
use hlsl_fs::Environment;
use hlsl_process::CancelToken;
use hlsl_vk::Prober;

use crate::{Event, shell_line};

/// Where work is asked for, who hears of it, and what stops it.
///
/// It keeps nothing between operations: each one reads the workspace and the
/// settings anew. A clone has the same listener and the same cancel token.
#[derive(Clone)]
pub struct Engine {
    pub(crate) cwd: Utf8PathBuf,
    pub(crate) env: Environment,
    pub(crate) command: Vec<String>,
    pub(crate) cancel: CancelToken,
    pub(crate) prober: Option<Prober>,
    pub(crate) terminal: Terminal,
    pub(crate) input: Option<Input>,
    listener: Arc<dyn Fn(Event<'_>) + Send + Sync>,
}

type Input = Arc<dyn Fn() -> Box<dyn Read> + Send + Sync>;

/// What a caller that has a terminal wants of the programs that run.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Terminal {
    /// lit writes straight to this process's stdout, and draws its own bar.
    pub lit_on_stdout: bool,
    /// The compilers' messages keep their colours.
    pub colours: bool,
    /// git's progress meters come as [`Event::Meter`].
    pub meters: bool,
}

impl Engine {
    /// An engine that works as a command typed in `cwd`, a real and absolute
    /// path, would. Every program that it starts gets `env`.
    pub fn new(cwd: impl Into<Utf8PathBuf>, env: Environment) -> Self {
        Self {
            cwd: cwd.into(),
            env,
            command: vec![env!("CARGO_PKG_NAME").into()],
            cancel: CancelToken::default(),
            prober: None,
            terminal: Terminal::default(),
            input: None,
            listener: Arc::new(|_| ()),
        }
    }

    /// Sets the command line that recorded runs keep, and that others see while
    /// they wait for this engine's locks.
    pub fn with_command(mut self, words: impl IntoIterator<Item: Into<String>>) -> Self {
        self.command = words.into_iter().map(Into::into).collect();
        self
    }

    /// Has `listener` told of everything that happens.
    pub fn on_event(mut self, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        self.listener = Arc::new(listener);
        self
    }

    /// Once `token` is cancelled, the running program is stopped, waits end, and
    /// no step starts.
    pub fn with_cancel_token(mut self, token: CancelToken) -> Self {
        self.cancel = token;
        self
    }

    /// Sets the child process that loads Vulkan drivers. Without one, tests still
    /// run, but their device is not recorded and a broken driver is not named.
    pub fn with_prober(mut self, prober: Prober) -> Self {
        self.prober = Some(prober);
        self
    }

    /// Sets the stream that the run `-` is read from, such as standard input.
    pub fn with_input<R: Read + 'static>(
        mut self,
        open: impl Fn() -> R + Send + Sync + 'static,
    ) -> Self {
        self.input = Some(Arc::new(move || Box::new(open())));
        self
    }

    /// Sets what the caller's terminal can show.
    pub fn with_terminal(mut self, terminal: Terminal) -> Self {
        self.terminal = terminal;
        self
    }

    pub(crate) fn emit(&self, event: Event<'_>) {
        (self.listener)(event);
    }

    pub(crate) fn note(&self, text: impl Display) {
        self.emit(Event::Note(&text.to_string()));
    }

    pub(crate) fn warn(&self, text: impl Display) {
        self.emit(Event::Warning(&text.to_string()));
    }

    pub(crate) fn waiting(&self, what: &str, holders: &[String]) {
        self.emit(Event::Waiting { what, holders });
    }

    /// Where to keep what all the user's workspaces share.
    pub(crate) fn user_state_dir(&self) -> Option<Utf8PathBuf> {
        let dir = |variable| {
            self.env
                .get(variable)
                .map(Utf8PathBuf::from)
                .filter(|it| it.is_absolute())
        };
        let usual = match cfg!(windows) {
            true => dir("LOCALAPPDATA"),
            false => dir("HOME").map(|home| home.join(".local/state")),
        };
        Some(hlsl_fs::resolve_path(
            &dir("XDG_STATE_HOME").or(usual)?.join("hd"),
        ))
    }

    /// How this engine is named to those who wait for its locks.
    pub(crate) fn holder(&self) -> String {
        let line = shell_line(&self.command);
        format!("`{line}` (pid {}, in {})", std::process::id(), self.cwd)
    }
}
