//! What a user can do. A move is plain data, so that it can be played again.

mod build;
mod edit;
mod git;
mod housekeeping;
mod review;
mod test;
mod upset;

use hd_testkit::Repo;

pub use build::{Build, Goal};
pub use edit::{Edit, Health, Time};
pub use git::Git;
pub use housekeeping::{Clean, Mover, Removal};
pub use review::Review;
pub use test::{Naming, Record, Selection, Suite, Test};
pub use upset::{Moment, Upset};

use crate::fault::Checked;
use crate::game::Game;
use crate::model::{Model, Place};
use crate::sources::Part;

#[derive(Clone, Debug)]
pub enum Move {
    Edit(Edit),
    /// Keeps a copy of a file, with its time.
    Copy(Place, Part),
    /// Puts that copy back.
    Restore(Place, Part, Time),
    /// Leaves CMake's litter in a directory, beside a file of the user's.
    Stray(Place, &'static str),
    Git(Place, Git),
    New(char, Vec<Repo>, Option<Upset>),
    Review(Review),
    Rename(Place, char, Mover),
    Remove(Place, Removal, Option<Upset>),
    Clean(Place, Clean, Option<Upset>),
    Link(Place, Place),
    /// Forgets one pin, or all.
    Unlink(Place, Option<Repo>),
    Build(Build),
    Test(Test),
}

impl Move {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Edit(_) => "edit",
            Self::Copy(..) => "copy",
            Self::Restore(..) => "restore",
            Self::Stray(..) => "stray",
            Self::Git(_, git) => git.name(),
            Self::New(..) => "new",
            Self::Review(_) => "new --pr",
            Self::Rename(..) => "move",
            Self::Remove(..) => "rm",
            Self::Clean(..) => "clean",
            Self::Link(..) => "link",
            Self::Unlink(..) => "unlink",
            Self::Build(_) => "build",
            Self::Test(test) if test.record == Record::AgainstMain => "test --against",
            Self::Test(_) => "test",
        }
    }

    pub fn is_possible(&self, model: &Model) -> bool {
        let exists = |at: Place, file: &str| model.has(at) && model.path(at).join(file).exists();
        match *self {
            Self::Copy(at, part) => exists(at, part.path(at.repo)),
            Self::Restore(at, part, _) => exists(at, &format!("{}.orig", part.path(at.repo))),
            Self::Rename(at, to, _) => {
                let suffix = Some(to);
                at.suffix.is_some() && model.has(at) && !model.has(Place { suffix, ..at })
            }
            Self::Link(at, to) => model.has(at) && model.has(to),
            Self::New(..) | Self::Review(_) => true,
            Self::Build(ref build) => build.is_possible(model),
            Self::Test(ref test) => test.is_possible(model),
            Self::Edit(Edit { at, .. })
            | Self::Stray(at, _)
            | Self::Git(at, _)
            | Self::Remove(at, ..)
            | Self::Clean(at, ..)
            | Self::Unlink(at, _) => model.has(at),
        }
    }

    pub fn play(&self, game: &mut Game) -> Checked {
        match self {
            Self::Edit(edit) => edit::run(game, &edit.command()),
            Self::Copy(at, part) => edit::run(game, &edit::copy(*at, *part)),
            Self::Restore(at, part, time) => edit::run(game, &edit::restore(*at, *part, *time)),
            Self::Stray(at, dir) => edit::run(game, &edit::stray(*at, dir)),
            Self::Git(at, git) => git.play(game, *at),
            Self::New(name, repos, kill) => housekeeping::new(game, *name, repos, kill.as_ref()),
            Self::Review(review) => review.play(game),
            Self::Rename(at, to, mover) => mover.play(game, *at, *to),
            Self::Remove(at, removal, kill) => removal.play(game, *at, kill.as_ref()),
            Self::Clean(at, clean, kill) => clean.play(game, *at, kill.as_ref()),
            Self::Link(at, to) => housekeeping::link(game, *at, *to),
            Self::Unlink(at, repo) => housekeeping::unlink(game, *at, *repo),
            Self::Build(build) => build.play(game),
            Self::Test(test) => test.play(game),
        }
    }

    /// Whether it changes which worktrees there are, or their pins.
    pub fn shapes_the_workspace(&self) -> bool {
        use Move::{Link, New, Remove, Rename, Review, Unlink};
        matches!(
            self,
            New(..) | Review(_) | Rename(..) | Remove(..) | Link(..) | Unlink(..)
        )
    }

    pub fn is_only_in(&self, repo: Repo) -> bool {
        match self {
            Self::New(_, repos, _) => *repos == [repo],
            Self::Review(review) => review.edit.at.repo == repo,
            Self::Edit(Edit { at, .. })
            | Self::Copy(at, _)
            | Self::Restore(at, ..)
            | Self::Stray(at, _)
            | Self::Git(at, _)
            | Self::Rename(at, ..)
            | Self::Remove(at, ..)
            | Self::Clean(at, ..)
            | Self::Link(at, _)
            | Self::Unlink(at, _)
            | Self::Build(Build { at, .. })
            | Self::Test(Test { at, .. }) => at.repo == repo,
        }
    }

    /// The same move with nothing to disturb it, if anything does.
    pub fn calmed(&self) -> Option<Self> {
        let mut calm = self.clone();
        match &mut calm {
            Self::New(.., upset)
            | Self::Review(Review { kill: upset, .. })
            | Self::Remove(.., upset)
            | Self::Clean(.., upset)
            | Self::Build(Build { upset, .. })
            | Self::Test(Test { upset, .. }) => upset.take()?,
            _ => return None,
        };
        Some(calm)
    }
}
