//! Runs a program and hands on its output as it comes.

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

/// How much of each stream is kept, to explain a failure.
const KEPT_BYTES: usize = 256 << 10;

/// How long output may stay silent after the exit. A daemon that the program
/// started can hold the pipe open for good.
const LINGER: Duration = Duration::from_secs(2);

/// Which of a program's outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Its standard output.
    Stdout,
    /// Its standard error.
    Stderr,
}

enum Message {
    Output(Stream, Vec<u8>),
    Exit(io::Result<ExitStatus>),
}

/// Gives the exit status, and the end of stdout followed by the start of stderr.
pub(crate) fn run(
    mut command: Command,
    stdout: Stdio,
    mut on_output: impl FnMut(Stream, &[u8]),
) -> io::Result<(ExitStatus, String)> {
    let mut child = command.stdout(stdout).stderr(Stdio::piped()).spawn()?;
    let (sender, messages) = mpsc::channel();
    forward(child.stdout.take(), Stream::Stdout, sender.clone());
    forward(child.stderr.take(), Stream::Stderr, sender.clone());
    std::thread::spawn(move || sender.send(Message::Exit(child.wait())));

    let (mut status, mut tail, mut head) = (None, Vec::new(), Vec::new());
    while let Some(message) = match status {
        None => messages.recv().ok(),
        Some(_) => messages.recv_timeout(LINGER).ok(),
    } {
        match message {
            Message::Exit(exit) => status = Some(exit?),
            Message::Output(stream, bytes) => {
                on_output(stream, &bytes);
                match stream {
                    Stream::Stdout => tail.extend(bytes),
                    Stream::Stderr if head.len() < KEPT_BYTES => head.extend(bytes),
                    Stream::Stderr => {}
                }
                if tail.len() > 2 * KEPT_BYTES {
                    tail.drain(..KEPT_BYTES);
                }
            }
        }
    }
    tail.extend(head);
    Ok((
        status.ok_or(io::ErrorKind::BrokenPipe)?,
        String::from_utf8_lossy(&tail).into(),
    ))
}

fn forward(pipe: Option<impl Read + Send + 'static>, stream: Stream, sender: Sender<Message>) {
    let Some(mut pipe) = pipe else { return };
    std::thread::spawn(move || {
        let mut buffer = [0; 8192];
        while let Ok(count @ 1..) = pipe.read(&mut buffer) {
            if sender
                .send(Message::Output(stream, buffer[..count].into()))
                .is_err()
            {
                break;
            }
        }
    });
}
