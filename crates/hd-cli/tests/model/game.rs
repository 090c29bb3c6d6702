//! One sample with its model, and the checks that follow every `hd` command.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use camino::Utf8PathBuf;
use hd_testkit::{Output, Repo};

use crate::fault::{Checked, Kind, exits};
use crate::model::{Model, Place};
use crate::moves::{Move, Upset};
use crate::shell::{Setup, Shell};
use crate::sources::Program;
use crate::tally::Tally;
use crate::work::{self, Files, Reach};

const KILLED: i32 = 128 + 9;

pub struct Game {
    pub shell: Shell,
    pub model: Model,
    pub tally: Tally,
    /// The moves that were possible, up to the one that showed a fault.
    pub played: Vec<Move>,
    /// What the last `hd` printed.
    pub last_words: String,
    /// The user's commits and stashes, by the name of their repository.
    pub commits: BTreeMap<&'static str, BTreeSet<String>>,
}

/// What the model demands of a command, beyond doing no harm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    Nothing,
    /// It does its job, or refuses with exit 2.
    JobOrRefusal,
    Job,
}

impl Demand {
    /// `done` is whether the command did its job.
    pub fn check(self, output: &Output, done: bool) -> Checked {
        let status = output.shell_status();
        let excused = self == Self::Nothing || (self == Self::JobOrRefusal && status == 2);
        let detail = format!("exit {status} and the job not done, with nothing in the way");
        Kind::NeedlessFailure.unless(done || excused, &detail, &exits(status))
    }
}

impl Game {
    pub fn new(setup: &Setup) -> Self {
        let shell = Shell::new(setup);
        Self {
            model: Model::new(shell.root()),
            shell,
            tally: Tally::default(),
            played: Vec::new(),
            last_words: String::new(),
            commits: BTreeMap::new(),
        }
    }

    /// Plays a move, unless it makes no sense here: shrinking leaves many such.
    pub fn play(&mut self, next: &Move) -> Checked {
        if !next.is_possible(&self.model) {
            return Ok(());
        }
        self.played.push(next.clone());
        *self.tally.moves.entry(next.name()).or_default() += 1;
        catch_unwind(AssertUnwindSafe(|| next.play(self))).unwrap_or_else(|panic| {
            let message = panic.downcast_ref::<String>();
            Kind::Panic.unless(false, message.map_or("no message", |it| it), "true")
        })
    }

    pub fn program(&self, place: Place) -> Program {
        Program::read(&self.model.path(place), place.repo)
    }

    /// What may be demanded of a command that builds these worktrees.
    pub fn demand(&self, places: &[Place], upset: Option<&Upset>) -> Demand {
        let Some(reached) = self.model.reach(places) else {
            return Demand::Nothing;
        };
        let builds = reached.iter().all(|place| self.program(*place).builds);
        let mut pins = reached
            .iter()
            .flat_map(|it| self.model.at(*it).pins.values());
        if !builds || upset.is_some_and(Upset::may_fail) {
            Demand::Nothing
        } else if pins.any(|pin| pin.moved) {
            Demand::JobOrRefusal
        } else {
            Demand::Job
        }
    }

    /// Takes note of a repository's commits, after the user has changed them.
    pub fn hold_commits(&mut self, repo: Repo, reach: Reach) {
        let commits = work::commits(&self.shell.sample, repo, reach);
        self.commits.insert(repo.name(), commits);
    }

    /// The user's files in every worktree but one.
    pub fn files_outside(&self, except: Option<Place>) -> Files {
        let places = self.model.places().filter(|place| Some(*place) != except);
        let files = places.flat_map(|place| work::files(self.shell.root(), place));
        files.collect()
    }

    /// Runs an `hd` command line, which must keep all the user's work.
    pub fn hd(&mut self, command: &str, upset: Option<&Upset>) -> Checked<Output> {
        let mut files = self.files_outside(None);
        if let Some(Upset::Edit(_, edit)) = upset {
            files.remove(&Utf8PathBuf::from(edit.file()));
        }
        self.hd_keeping(&files, command, upset)
    }

    /// The same, where only some of the files have to stay.
    pub fn hd_keeping(
        &mut self,
        files: &Files,
        command: &str,
        upset: Option<&Upset>,
    ) -> Checked<Output> {
        let hook = upset.and_then(Upset::hook);
        if let Some(hook) = &hook {
            self.shell.run(hook).ok();
        }
        let prefix = upset.map(Upset::prefix).unwrap_or_default();
        let output = self.shell.run_hd(&format!("{prefix}{command}"));
        let status = output.shell_status();
        self.last_words = format!("{}{}", output.stderr, output.stdout);
        if hook.is_some() {
            self.shell.run(r#"rm -f "$D"/hooks/*"#).ok();
        }

        let killed = status == KILLED && upset.is_some_and(Upset::kills);
        self.tally.kills += usize::from(killed);
        self.tally.refusals += usize::from(status == 2);
        let known = killed || status <= 2;
        Kind::Crash.unless(known, &format!("exit {status}"), &exits(status))?;
        work::check_files(self.shell.root(), files)?;
        self.check_commits()?;
        Ok(output)
    }

    fn check_commits(&self) -> Checked {
        for repo in Repo::ALL {
            let Some(held) = self.commits.get(repo.name()).filter(|it| !it.is_empty()) else {
                continue;
            };
            work::check_commits(&self.shell.sample, repo, held, Reach::Anything)?;
        }
        Ok(())
    }

    /// The worktree that was edited in the last command too late to blame `hd`:
    /// during the install, or while another worktree was being built.
    pub fn edited_too_late(&mut self, upset: Option<&Upset>) -> Option<Place> {
        let note = self.shell.sample.dir().join("fired");
        let tree = Utf8PathBuf::from(fs_err::read_to_string(&note).ok()?.trim_end());
        fs_err::remove_file(note).unwrap();
        let Some(Upset::Edit(moment, edit)) = upset else {
            return None;
        };
        self.tally.edits_in_builds += 1;
        let in_time = moment.is_in_the_build() && tree.starts_with(self.model.path(edit.at));
        (!in_time).then_some(edit.at)
    }
}
