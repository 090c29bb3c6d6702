use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use crate::{Owner, Report, Setup, Status};

/// How far a recorded run got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RunState {
    /// It has not ended.
    Running,
    /// lit ran every test that it was asked for, whatever they then said.
    Complete,
    /// A signal or a limit ended it early. Tests that had finished are recorded.
    Interrupted,
    /// lit itself failed, as when a suite's configuration does not load.
    Error,
}

impl fmt::Display for RunState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Running => "running",
            Self::Complete => "complete",
            Self::Interrupted => "interrupted",
            Self::Error => "error",
        })
    }
}

/// A recorded run, less its tests, which [`Store::report`](crate::Store::report)
/// reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub(crate) id: u64,
    pub(crate) record: Record,
}

/// The contents of `run.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub started: jiff::Timestamp,
    pub elapsed: Option<f64>,
    pub state: RunState,
    #[serde(flatten)]
    pub owner: Owner,
    pub suites: BTreeSet<String>,
    pub counts: BTreeMap<Status, usize>,
    pub setup: Setup,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excused_by: Option<String>,
}

impl Run {
    /// Its number. Later runs have higher ones, and none is used twice.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// When it began.
    pub fn started(&self) -> SystemTime {
        self.record.started.into()
    }

    /// How long it took, if it was seen to end.
    pub fn elapsed(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.record.elapsed?).ok()
    }

    /// How far it got.
    pub fn state(&self) -> RunState {
        self.record.state
    }

    /// The worktree that it was asked for in. A store with a
    /// [`Locator`](crate::Locator) gives the path that it has now.
    pub fn worktree(&self) -> &Utf8Path {
        &self.record.owner.worktree
    }

    /// That worktree, with its identity.
    pub fn owner(&self) -> &Owner {
        &self.record.owner
    }

    /// Whether it was made in this worktree, and not in a removed one that had
    /// the same path and another `identity`.
    pub fn was_made_in(&self, worktree: &Utf8Path, identity: Option<&str>) -> bool {
        self.record.owner == Owner::new(worktree, identity)
    }

    /// The suites that it has results for.
    pub fn suites(&self) -> impl Iterator<Item = &str> {
        self.record.suites.iter().map(String::as_str)
    }

    /// How many tests have each status.
    pub fn counts(&self) -> &BTreeMap<Status, usize> {
        &self.record.counts
    }

    /// The baseline that it passed against, if it did.
    pub fn excused_by(&self) -> Option<&str> {
        self.record.excused_by.as_deref()
    }

    /// How it was made.
    pub fn setup(&self) -> &Setup {
        &self.record.setup
    }
}

impl Record {
    pub(crate) fn count(&mut self, report: &Report) {
        self.counts = report.counts();
        self.suites = report.suites().into_iter().map(Into::into).collect();
    }

    /// Rewrites the paths that must follow a workspace when it moves.
    pub(crate) fn map_paths(&mut self, map: impl Fn(&Utf8Path) -> Utf8PathBuf) {
        let checkouts = self
            .setup
            .checkouts
            .values_mut()
            .map(|checkout| &mut checkout.path);
        let compilers = self
            .setup
            .compilers
            .values_mut()
            .map(|compiler| &mut compiler.path);
        for path in checkouts.chain(compilers).chain([&mut self.owner.worktree]) {
            *path = map(path);
        }
    }
}
