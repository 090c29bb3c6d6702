//! Finds the worktree that a stored path meant, after worktrees have moved.

use std::collections::HashMap;
use std::time::SystemTime;

use camino::Utf8Path;
use hlsl_fs::resolve_path;

use crate::{Breakage, Workspace, Worktree};

/// Which worktree was at a path at some earlier time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Occupant {
    /// This one, wherever it is now.
    Known(Worktree),
    /// The one that is there now may have come later, or may not.
    Unclear,
    /// None that is known. One that is there now was made later.
    Gone,
}

/// The listed worktrees that have each identity. Copies of a clone share one.
struct ByIdentity(HashMap<String, Vec<Worktree>>);

impl Workspace {
    /// The worktree that was at `was_at` with this [identity](Worktree::identity)
    /// and [birth](Worktree::birth), wherever it is now, and even if it is
    /// broken. `unlisted` is one more to consider. `None` when it is gone, or
    /// cannot be told from a copy.
    pub fn follow(
        &self,
        was_at: &Utf8Path,
        identity: &str,
        birth: Option<&str>,
        unlisted: Option<&Worktree>,
    ) -> Option<Worktree> {
        let has_identity = |worktree: &Worktree| worktree.identity().as_deref() == Some(identity);
        let has_birth =
            |worktree: &Worktree| birth.is_none() || worktree.birth().as_deref() == birth;
        let in_place = self.checkout_now_at(was_at).filter(has_identity);
        if in_place.as_ref().is_some_and(has_birth) {
            return in_place;
        }
        let listed = self.memo(|| ByIdentity::of(self));
        let unlisted = unlisted.filter(|it| self.at(&it.path).is_none() && has_identity(it));
        let all = listed.0.get(identity).into_iter().flatten().chain(unlisted);
        match all.filter(|it| has_birth(it)).collect::<Vec<_>>()[..] {
            [only] => Some(only.clone()),
            // Copying a whole workspace gives each clone a new birth, in its old place.
            _ => in_place,
        }
    }

    /// Which worktree was at `path` when something that names no identity was
    /// written. Git keeps a linked worktree's first name, and the time of its
    /// last move. Of a plain clone it keeps neither, so that is taken at its word.
    pub fn occupant(&self, path: &Utf8Path, when: SystemTime) -> Occupant {
        let name = as_git_spells_it(path.file_name().unwrap_or_default());
        let began_there = |worktree: &Worktree| worktree.first_name().as_ref() == Some(&name);
        let present = self.checkout_now_at(path).filter(|it| it.existed_at(when));
        let has_stayed = |it: &Worktree| it.is_linked() && !it.was_placed_after(when);
        if let Some(present) = &present
            && (began_there(present) || has_stayed(present) || present.is_submodule())
        {
            return Occupant::Known(present.clone());
        }
        let mut left = (self.worktrees().iter())
            .filter(|it| began_there(it) && it.existed_at(when) && it.was_placed_after(when));
        // Git adds a number to a first name that is taken.
        let is_numbered = |first: String| {
            let number = first.strip_prefix(&name);
            number.is_some_and(|number| number.parse::<u32>().is_ok())
        };
        match (left.next(), present) {
            (Some(left), _) => Occupant::Known(left.clone()),
            (None, Some(it)) if it.first_name().is_none_or(is_numbered) => Occupant::Known(it),
            (None, Some(_)) => Occupant::Unclear,
            (None, None) => Occupant::Gone,
        }
    }

    /// Whether `worktree` may have had another path at that time.
    pub fn may_have_moved_since(&self, worktree: &Worktree, when: SystemTime) -> bool {
        let Some(first_name) = worktree.first_name() else {
            let made = worktree.git_dir.metadata().and_then(|dir| dir.created());
            return !worktree.is_root && !made.is_ok_and(|made| made > when);
        };
        let is_at_first_place = worktree.path.parent() == Some(self.root())
            && first_name == as_git_spells_it(&worktree.name);
        !is_at_first_place && worktree.existed_at(when) && worktree.was_placed_after(when)
    }

    fn checkout_now_at(&self, path: &Utf8Path) -> Option<Worktree> {
        let listed = self.at(path).cloned();
        listed.or_else(|| self.checkout_at(&resolve_path(path)))
    }
}

impl ByIdentity {
    fn of(workspace: &Workspace) -> Self {
        let mut all: HashMap<_, Vec<_>> = HashMap::new();
        for worktree in workspace.worktrees() {
            // An orphan's git directory, and so its identity, is another's.
            if !matches!(worktree.breakage, Some(Breakage::Orphaned { .. }))
                && let Some(identity) = worktree.identity()
            {
                all.entry(identity).or_default().push(worktree.clone());
            }
        }
        Self(all)
    }
}

impl Worktree {
    fn first_name(&self) -> Option<String> {
        let name = self.git_dir.file_name().filter(|_| self.is_linked())?;
        Some(as_git_spells_it(name))
    }

    fn is_submodule(&self) -> bool {
        !self.is_linked() && !self.git_dir.starts_with(&self.path)
    }

    fn existed_at(&self, when: SystemTime) -> bool {
        self.created().is_none_or(|created| created <= when)
    }

    /// Each move and repair rewrites this file. A move that awaits its repair has not.
    fn was_placed_after(&self, when: SystemTime) -> bool {
        let placed = self.git_dir.join("gitdir").metadata();
        let placed = placed.and_then(|file| file.modified());
        self.breakage.is_some() || placed.is_ok_and(|placed| placed >= when)
    }
}

/// Git names a worktree's directory as it would a branch, with `-` for the rest.
fn as_git_spells_it(name: &str) -> String {
    name.replace([' ', '~', '^', ':', '?', '*', '[', '\\'], "-")
}
