//! How far the running step is: a bar on a terminal, and in a pipe a line now and then.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::Output;
use crate::output::duration;

/// Each silence in a pipe is twice the last, so that a long step takes few lines.
const FIRST_SILENCE: Duration = Duration::from_secs(20);
const LONGEST_SILENCE: Duration = Duration::from_secs(300);

/// It ends when dropped.
pub struct Progress {
    bar: ProgressBar,
    /// Kept apart from the bar's own, which a pipe's thread cannot read at once.
    counts: Arc<Mutex<Option<Counts>>>,
    _stops_thread: Option<Sender<()>>,
}

#[derive(Clone, Copy)]
pub struct Counts {
    pub done: u32,
    pub total: u32,
    pub failed: u32,
}

impl Progress {
    pub fn as_bar() -> Self {
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
        bar.set_style(style("    {spinner} {elapsed}"));
        bar.enable_steady_tick(Duration::from_millis(120));
        Self {
            bar,
            counts: Arc::default(),
            _stops_thread: None,
        }
    }

    pub fn as_lines(out: Arc<Output>) -> Self {
        let (sender, receiver) = mpsc::channel();
        let counts = Arc::<Mutex<_>>::default();
        let (latest, start) = (counts.clone(), Instant::now());
        std::thread::spawn(move || {
            let mut silence = FIRST_SILENCE;
            while receiver.recv_timeout(silence) == Err(RecvTimeoutError::Timeout) {
                let counts = latest.lock().map_or(None, |it| *it);
                out.sign_of_life(sign_of_life(counts, start.elapsed()));
                silence = LONGEST_SILENCE.min(2 * silence);
            }
        });
        Self {
            bar: ProgressBar::hidden(),
            counts,
            _stops_thread: Some(sender),
        }
    }

    pub fn set(&self, now: Counts) {
        let before = self.counts.lock().map_or(None, |mut it| it.replace(now));
        self.bar.set_length(now.total.into());
        self.bar.set_position(now.done.into());
        self.bar.set_message(failures(now));
        if before.is_none() {
            let template = "    [{bar:24}] {pos}/{len}{msg:.red}, about {eta} left";
            self.bar.set_style(style(template).progress_chars("=> "));
        }
    }

    /// Takes the bar off the screen while `print` runs.
    pub fn around(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn style(template: &str) -> ProgressStyle {
    let style = ProgressStyle::with_template(template).expect("the templates are fixed");
    style.tick_chars("|/-\\ ")
}

fn failures(counts: Counts) -> String {
    match counts.failed {
        0 => String::new(),
        failed => format!(", {failed} failed"),
    }
}

fn sign_of_life(counts: Option<Counts>, elapsed: Duration) -> String {
    let so_far = duration(elapsed);
    let Some(counts @ Counts { done, total, .. }) = counts.filter(|it| it.done > 0) else {
        return format!("still running after {so_far}");
    };
    let left = duration(elapsed * total.saturating_sub(done) / done);
    let failures = failures(counts);
    format!("{done}/{total} after {so_far}{failures}, about {left} left")
}

#[test]
fn a_sign_of_life_has_counts_failures_and_an_estimate() {
    let (done, total, failed) = (100, 600, 7);
    let counts = Counts {
        done,
        total,
        failed,
    };
    let after = Duration::from_secs(20);
    assert_eq!(
        sign_of_life(Some(counts), after),
        "100/600 after 20.0 s, 7 failed, about 1 min 40 s left"
    );
    assert_eq!(sign_of_life(None, after), "still running after 20.0 s");
}
