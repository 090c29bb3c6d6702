use std::io::{self, Read};
use std::process::{Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::system::stop;
use crate::{GRACE, LINGER, POLL};

/// Why a program gave no exit status.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("no answer in {0:?}")]
    TimedOut(Duration),
    #[error("interrupted")]
    Interrupted,
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Io(error) => error,
            other => Self::other(other),
        }
    }
}

/// Which of a program's outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Its standard output.
    Stdout,
    /// Its standard error.
    Stderr,
}

/// The process group that a child runs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Group {
    /// The caller's, where it can read the terminal and gets its Ctrl-C.
    Callers,
    /// Its own, or on Windows a Job Object.
    Own,
    /// One that no signal to the caller's group reaches.
    Shielded,
}

/// One run of a program. Unless set here, it has no input and its outputs are piped.
#[must_use]
pub struct Process<'a> {
    command: &'a mut Command,
    group: Option<Group>,
    time_limit: Option<Duration>,
    is_cancelled: Option<&'a dyn Fn() -> bool>,
}

impl<'a> Process<'a> {
    /// A run of `command`, whose own choice of input and outputs is replaced.
    pub fn new(command: &'a mut Command) -> Self {
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        Self {
            command: command.stdin(Stdio::null()),
            group: None,
            time_limit: None,
            is_cancelled: None,
        }
    }

    /// Gives it an input. A pipe stays open, and empty, during a run that can be stopped.
    pub fn stdin(self, from: impl Into<Stdio>) -> Self {
        self.command.stdin(from);
        self
    }

    /// Sends one output elsewhere: to a file, to the caller's own, or nowhere.
    pub fn redirect(self, stream: Stream, to: impl Into<Stdio>) -> Self {
        match stream {
            Stream::Stdout => self.command.stdout(to),
            Stream::Stderr => self.command.stderr(to),
        };
        self
    }

    /// Sets its group. Otherwise it has its own only with a time limit or cancellation.
    pub fn group(mut self, group: Group) -> Self {
        self.group = Some(group);
        self
    }

    /// Kills it, and what it started, after this long.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.time_limit = Some(limit);
        self
    }

    /// Stops it, and what it started, once `is_cancelled` says so.
    pub fn cancel_when(mut self, is_cancelled: &'a dyn Fn() -> bool) -> Self {
        self.is_cancelled = Some(is_cancelled);
        self
    }

    /// Runs it, and gives all that it wrote to the piped outputs.
    pub fn output(self) -> Result<Output, Error> {
        if !self.can_be_stopped() && self.group.is_none() {
            return Ok(self.command.output()?);
        }
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let status = self.stream(|stream, bytes| match stream {
            Stream::Stdout => stdout.extend(bytes),
            Stream::Stderr => stderr.extend(bytes),
        })?;
        Ok(Output {
            status,
            stdout,
            stderr,
        })
    }

    /// Runs it, and hands on what it writes to the piped outputs as it comes.
    pub fn stream(mut self, mut on_output: impl FnMut(Stream, &[u8])) -> Result<ExitStatus, Error> {
        let is_cancelled = self.is_cancelled.unwrap_or(&|| false);
        if is_cancelled() {
            return Err(Error::Interrupted);
        }
        let (mut child, start) = (self.spawn()?, Instant::now());
        let (sender, messages) = mpsc::channel();
        let mut open =
            usize::from(child.stdout().is_some()) + usize::from(child.stderr().is_some());
        forward(child.stdout().take(), Stream::Stdout, sender.clone());
        forward(child.stderr().take(), Stream::Stderr, sender.clone());
        #[cfg(unix)]
        announce_exit(child.id(), sender.clone());

        let (mut ending, mut last_sign) = (None, start);
        loop {
            match messages.recv_timeout(POLL) {
                Ok(Some((_, bytes))) if bytes.is_empty() => open -= 1,
                Ok(Some((stream, bytes))) => {
                    on_output(stream, &bytes);
                    last_sign = Instant::now();
                }
                _ => {}
            }
            if ending.is_none() {
                // The child itself: a group's wrapper would wait for daemons too.
                ending = child.inner_mut().try_wait()?.map(Ok);
                if let (None, Some(limit)) = (&ending, self.time_limit)
                    && start.elapsed() > limit
                {
                    stop(&mut *child, Duration::ZERO);
                    ending = Some(Err(Error::TimedOut(limit)));
                }
                last_sign = Instant::now();
            }
            if !matches!(ending, Some(Err(_))) && is_cancelled() {
                stop(&mut *child, GRACE);
                (ending, last_sign) = (Some(Err(Error::Interrupted)), Instant::now());
            }
            if let Some(ending) = ending.take_if(|_| open == 0 || last_sign.elapsed() > LINGER) {
                return ending;
            }
        }
    }

    fn can_be_stopped(&self) -> bool {
        self.time_limit.is_some() || self.is_cancelled.is_some()
    }

    fn spawn(&mut self) -> io::Result<Box<dyn ChildWrapper>> {
        let mut command = CommandWrap::from(std::mem::replace(self.command, Command::new("")));
        match self.group.or(self.can_be_stopped().then_some(Group::Own)) {
            None => {}
            #[cfg(unix)]
            Some(Group::Callers) => {}
            #[cfg(unix)]
            Some(_) => _ = command.wrap(process_wrap::std::ProcessGroup::leader()),
            #[cfg(windows)]
            Some(Group::Shielded) => {
                use std::os::windows::process::CommandExt;
                use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;
                (command.command_mut()).creation_flags(CREATE_NEW_PROCESS_GROUP);
            }
            // In a Job Object it keeps the caller's console, and gets its Ctrl-C.
            #[cfg(windows)]
            Some(_) => _ = command.wrap(process_wrap::std::JobObject),
        }
        let child = command.spawn();
        *self.command = command.into_command();
        child
    }
}

/// A piece of an output, which is empty at its end; or `None` when the child exits.
type Message = Option<(Stream, Vec<u8>)>;

fn forward(pipe: Option<impl Read + Send + 'static>, stream: Stream, sender: Sender<Message>) {
    let Some(mut pipe) = pipe else { return };
    std::thread::spawn(move || {
        let mut buffer = [0; 8192];
        while let Ok(count @ 1..) = pipe.read(&mut buffer)
            && sender.send(Some((stream, buffer[..count].into()))).is_ok()
        {}
        sender.send(Some((stream, Vec::new())))
    });
}

/// Wakes the run as soon as the child exits, and leaves the reaping to it.
#[cfg(unix)]
fn announce_exit(pid: u32, sender: Sender<Message>) {
    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
    std::thread::spawn(move || {
        let child = WaitId::Pid(Pid::from_raw(pid.cast_signed())?);
        let _ = waitid(child, WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
        sender.send(None).ok()
    });
}
