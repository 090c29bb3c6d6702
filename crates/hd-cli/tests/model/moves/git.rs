//! The user's own git commands. Git may refuse one; the model reads the result.

use crate::fault::Checked;
use crate::game::Game;
use crate::model::Place;
use crate::work::{MARK, NESTED, Reach};

/// Each number makes a subject unlike any other.
#[derive(Clone, Copy, Debug)]
pub enum Git {
    Commit(u32),
    Detach,
    Switch(&'static str),
    Stash(u32),
    Pop,
    /// Throws away all that is not committed, but for the build trees.
    Discard,
    NestedCommit(u32),
    NestedStash(u32),
    /// Takes the nested submodule back to the recorded commit.
    NestedUpdate,
}

impl Git {
    pub fn name(self) -> &'static str {
        match self {
            Self::Commit(_) => "commit",
            Self::Detach | Self::Switch(_) => "switch",
            Self::Stash(_) | Self::Pop => "stash",
            Self::Discard => "discard",
            Self::NestedCommit(_) | Self::NestedStash(_) | Self::NestedUpdate => "nested",
        }
    }

    pub fn play(self, game: &mut Game, at: Place) -> Checked {
        let git = format!("git -C {at}");
        let nested = |number: u32, verb: &str| {
            let git = format!("{git}/{NESTED}");
            format!(
                "echo {number} >{at}/{NESTED}/notes && {git} add notes && \
                 {git} {verb} -qm '{MARK} {number}'"
            )
        };
        let command = match self {
            // A recorded nested commit would be one that no other worktree can fetch.
            Self::Commit(number) => format!(
                "{git} add -A . ':!{NESTED}' && {git} commit -qm '{MARK} {number}' --allow-empty"
            ),
            Self::Detach => format!("{git} switch -q --detach"),
            Self::Switch(to) => format!("{git} switch -q {to} || {git} switch -qc {to}"),
            Self::Stash(number) => format!("{git} stash -qum '{MARK} {number}'"),
            Self::Pop => format!("{git} stash pop -q || {git} reset -q --hard"),
            Self::Discard => {
                format!("{git} reset -q --hard && {git} clean -qfdx -e /build -e /build-dist")
            }
            Self::NestedCommit(number) => nested(number, "commit"),
            Self::NestedStash(number) => nested(number, "stash"),
            Self::NestedUpdate => format!("{git} submodule update -q"),
        };
        game.shell.run(&command);
        let private = match self {
            Self::Commit(_) => game.model.branch(at).is_none(),
            Self::NestedCommit(_) | Self::NestedStash(_) => true,
            _ => false,
        };
        game.model.at_mut(at).has_private_commits |= private;
        game.hold_commits(at.repo, Reach::Anything);
        Ok(())
    }
}
