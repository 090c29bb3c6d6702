//! Turns Ctrl-C, SIGTERM and SIGHUP into the engine's cancel token.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread::sleep;
use std::time::Duration;

use hlsl_engine::CancelToken;
use signal_hook::consts;

use crate::Failure;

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
        self.received.store(consts::SIGTERM as usize, SeqCst);
    }

    /// `end` has the last words of a command that does not stop by itself.
    pub fn watch(&self, end: impl FnOnce(&Failure) -> u8 + Send + 'static) -> std::io::Result<()> {
        // The programs are in groups of their own, which a closed terminal does not reach.
        for signal in [consts::SIGINT, consts::SIGTERM]
            .into_iter()
            .chain(hang_up())
        {
            signal_hook::flag::register_usize(signal, self.received.clone(), signal as usize)?;
        }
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

/// `None` under `nohup`, where the signal is to stay ignored.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call tells whether a signal is ignored")]
fn hang_up() -> Option<i32> {
    // SAFETY: to ignore a signal installs no handler.
    let before = unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    (before != libc::SIG_IGN).then_some(consts::SIGHUP)
}

#[cfg(windows)]
fn hang_up() -> Option<i32> {
    Some(consts::SIGBREAK)
}
