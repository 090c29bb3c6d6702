//! Making, moving, linking, cleaning and removing worktrees.

use hd_testkit::Repo;

use super::Upset;
use crate::fault::{Checked, Kind, succeeds_though};
use crate::game::{Demand, Game};
use crate::model::Place;
use crate::work::{self, Reach};

pub fn new(game: &mut Game, name: char, repos: &[Repo], kill: Option<&Upset>) -> Checked {
    let suffix = Some(name);
    let places: Vec<_> = repos.iter().map(|&repo| Place { repo, suffix }).collect();
    let in_the_way = game.model.places().any(|other| {
        let has_branch = game.model.branch(other) == Some(name.into());
        repos.contains(&other.repo) && (has_branch || other.suffix == suffix)
    });
    let kinds: Vec<_> = repos.iter().map(|repo| repo.name()).collect();
    let command = format!("hd new {name} --repos {}", kinds.join(","));
    if kill.is_some() {
        game.hd(&command, kill)?;
    }
    let output = game.hd(&command, None)?;
    for place in places {
        let exists = game.model.path(place).exists();
        let honest = exists || !output.status.success();
        let symptom = succeeds_though(&format!("[ ! -e {place} ]"));
        Kind::FalseGreen.unless(honest, &format!("there is no {place}"), &symptom)?;
        if exists && !game.model.has(place) {
            game.model.add(place);
        }
    }
    Demand::Job.check(&output, in_the_way || output.status.success())
}

#[derive(Clone, Copy, Debug)]
pub enum Mover {
    MvAndRepair,
    Git,
}

impl Mover {
    pub fn play(self, game: &mut Game, from: Place, suffix: char) -> Checked {
        let suffix = Some(suffix);
        let to = Place { suffix, ..from };
        let command = match self {
            Self::MvAndRepair => format!("mv -T {from} {to}"),
            Self::Git => {
                let root = from.repo.directory();
                format!("git -C {root} worktree move ../{from} ../{to}")
            }
        };
        // Git does not move a worktree that has a submodule.
        if !game.shell.run(&command).status.success() {
            return Ok(());
        }
        game.model.rename(from, to);
        if let Self::MvAndRepair = self {
            let output = game.hd("hd repair", None)?;
            Demand::Job.check(&output, output.status.success())?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    Careful,
    /// Gives up what only this worktree holds, and nothing else.
    Forced,
}

impl Removal {
    pub fn play(self, game: &mut Game, at: Place, kill: Option<&Upset>) -> Checked {
        let removable = at.suffix.is_some();
        let mut files = game.files_outside(removable.then_some(at));
        let mut command = format!("hd rm {at}");
        let is_free = if self == Self::Forced {
            command += " --force";
            game.hold_commits(at.repo, Reach::Refs);
            true
        } else {
            let unsaved = work::unsaved_files(&game.shell.sample, at);
            let status = game.shell.sample.git_status(game.model.path(at));
            let clean = unsaved.is_empty() && status.is_empty();
            files.extend(unsaved);
            clean && !game.model.at(at).has_private_commits
        };
        if kill.is_some() {
            game.hd_keeping(&files, &command, kill)?;
        }
        let output = game.hd_keeping(&files, &command, None)?;
        let gone = !game.model.path(at).exists();
        if gone {
            game.model.worktrees.retain(|it| it.place != at);
        }
        game.hold_commits(at.repo, Reach::Anything);
        let honest = gone || !output.status.success();
        let symptom = succeeds_though(&format!("[ -e {at} ]"));
        Kind::FalseGreen.unless(honest, &format!("{at} is still there"), &symptom)?;
        Demand::Job.check(&output, gone || !(removable && is_free))
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Clean {
    Tree,
    WithDistribution,
    /// `--all`, for one worktree.
    AllTrees,
    Everything,
    /// Names a directory of the user's as the build tree.
    Directory(&'static str),
}

impl Clean {
    pub fn play(self, game: &mut Game, at: Place, kill: Option<&Upset>) -> Checked {
        let command = match self {
            Self::Tree => format!("hd clean --in {at}"),
            Self::WithDistribution => format!("hd clean --dist --in {at}"),
            Self::AllTrees => format!("hd clean --all --yes --in {at}"),
            Self::Everything => "hd clean --all --dist --yes".into(),
            Self::Directory(dir) => format!("hd clean --build-dir {dir} --in {at}"),
        };
        let output = game.hd(&command, kill)?;
        if let Self::Tree = self {
            let gone = !game.model.path(at).join("build").exists();
            game.demand(&[at], kill).check(&output, gone)?;
        }
        Ok(())
    }
}

pub fn link(game: &mut Game, at: Place, to: Place) -> Checked {
    let demand = game.demand(&[at, to], None);
    let output = game.hd(
        &format!("hd link --{} {to} --in {at}", to.repo.name()),
        None,
    )?;
    if output.status.success() {
        game.model.pin(at, to);
    }
    demand.check(&output, output.status.success())
}

pub fn unlink(game: &mut Game, at: Place, repo: Option<Repo>) -> Checked {
    let name = repo.map(Repo::name);
    let command = format!("hd unlink --in {at} {}", name.unwrap_or_default());
    let output = game.hd(command.trim_end(), None)?;
    let pins = &mut game.model.at_mut(at).pins;
    pins.retain(|pinned, _| name.is_some_and(|name| name != *pinned));
    Demand::Job.check(&output, output.status.success())
}
