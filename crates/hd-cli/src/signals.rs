//! Turns Ctrl-C, SIGTERM and SIGHUP into the engine's cancel token.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread::sleep;
use std::time::Duration;

use hlsl_engine::CancelToken;

use crate::Failure;

const SIGINT: i32 = 2;
const SIGTERM: i32 = 15;

const POLL: Duration = Duration::from_millis(20);
/// How long a plan gets to stop its programs and record its run.
const GRACE: Duration = Duration::from_secs(15);

#[derive(Clone, Default)]
pub struct Signals {
    pub token: CancelToken,
    pub is_running_plan: Arc<AtomicBool>,
    /// Whether a program of the user's has the terminal, and the signals are for that.
    pub is_released: Arc<AtomicBool>,
    received: Arc<AtomicUsize>,
}

impl Signals {
    /// How the command is to end, once a signal has come.
    pub fn failure(&self) -> Option<Failure> {
        let signal = Some(self.received.load(SeqCst) as u8).filter(|&signal| signal != 0)?;
        let mut failure = Failure::failed("interrupted", "interrupted");
        failure.status = 128 + signal;
        Some(failure)
    }

    /// Acts as if SIGTERM had come.
    pub fn terminate(&self) {
        self.received.store(SIGTERM as usize, SeqCst);
    }

    /// `end` has the last words of a command that does not stop by itself.
    pub fn watch(&self, end: impl FnOnce(&Failure) -> u8 + Send + 'static) -> std::io::Result<()> {
        store_signals_in(self.received.clone())?;
        let signals = self.clone();
        std::thread::spawn(move || {
            let failure = loop {
                match signals.failure() {
                    Some(failure) => break failure,
                    None => sleep(POLL),
                }
            };
            if signals.is_released.load(SeqCst) {
                return;
            }
            signals.token.cancel();
            // Outside a plan, the command may be reading an input that never ends.
            sleep(Duration::from_secs(1));
            if signals.is_running_plan.load(SeqCst) {
                sleep(GRACE);
            }
            std::process::exit(end(&failure).into());
        });
        Ok(())
    }
}

#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call tells whether a signal is ignored")]
fn store_signals_in(received: Arc<AtomicUsize>) -> std::io::Result<()> {
    // SAFETY: to ignore a signal installs no handler.
    let before = unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    // The programs are in groups of their own, which a closed terminal does not reach.
    // Under `nohup` the signal is to stay ignored.
    let hang_up = (before != libc::SIG_IGN).then_some(libc::SIGHUP);
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up) {
        signal_hook::flag::register_usize(signal, received.clone(), signal as usize)?;
    }
    Ok(())
}

/// Ctrl-Break counts as Ctrl-C.
#[cfg(windows)]
fn store_signals_in(received: Arc<AtomicUsize>) -> std::io::Result<()> {
    ctrlc::set_handler(move || received.store(SIGINT as usize, SeqCst))
        .map_err(std::io::Error::other)
}
