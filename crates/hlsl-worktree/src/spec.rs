//! What a user types to name a worktree, and looking it up.

use std::fmt;

use camino::Utf8Path;
use hlsl_fs::resolve_path;

use crate::bare::Bare;
use crate::{Breakage, Error, Kind, Result, Workspace, Worktree};

/// A path, a directory name, a suffix or a branch. Which of them it is shows
/// only when a [`Workspace`] looks it up, trying them in that order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec(String);

impl Spec {
    /// Any text is a spec.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// The text, as typed.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

type Label = fn(&Worktree) -> Option<&str>;

const NAME: Label = |worktree| Some(worktree.name());
/// A bare repository's root checkout has a name of its own too.
const ROOT: Label = |worktree| worktree.is_root.then(|| worktree.kind.directory());
const LABELS: [Label; 4] = [NAME, ROOT, Worktree::suffix, Worktree::branch];

impl Workspace {
    /// The worktree of one repository that `spec` names. A path is relative to
    /// `cwd`, and may lead to a checkout that the workspace does not list.
    pub fn find(&self, kind: Kind, spec: &Spec, cwd: &Utf8Path) -> Result<Worktree> {
        let matches = match self.at_path(spec, cwd) {
            Some(checkout) if checkout.kind == kind => vec![checkout],
            _ => best(self.worktrees_of(kind), spec, &LABELS),
        };
        self.only(matches, spec, Some(kind))
    }

    /// The worktree of any repository that `spec` names. If it fits several
    /// repositories, it means the one that `cwd` is in.
    pub fn find_any(&self, spec: &Spec, cwd: &Utf8Path) -> Result<Worktree> {
        let mut matches = self.matches_in_each(spec, cwd);
        if let Some(here) = self.checkout_holding(cwd)
            && matches.iter().any(|worktree| worktree.kind == here.kind)
        {
            matches.retain(|worktree| worktree.kind == here.kind);
        }
        // `--in .` works from any depth. No branch starts like this.
        let path = cwd.join(spec.as_str());
        let is_path = spec.0.starts_with('.') || Utf8Path::new(&spec.0).is_absolute();
        if matches.is_empty() && is_path && path.is_dir() {
            matches.extend(self.checkout_holding(&path));
        }
        self.only(matches, spec, None)
    }

    /// The best matches in each repository. A path or a directory name stands
    /// for one worktree alone.
    pub(crate) fn matches_in_each(&self, spec: &Spec, cwd: &Utf8Path) -> Vec<Worktree> {
        if let Some(checkout) = self.at_path(spec, cwd) {
            return vec![checkout];
        }
        let named = best(self.worktrees(), spec, &[NAME]);
        // Inside a bare repository, a directory's name is what a suffix is beside it.
        let is_inside = |it: &Worktree| Bare::place_of(&it.common_dir) == it.path.parent();
        if !named.iter().all(is_inside) {
            return named;
        }
        let in_repository = |kind| best(self.worktrees_of(kind), spec, &LABELS);
        Kind::ALL.into_iter().flat_map(in_repository).collect()
    }

    fn at_path(&self, spec: &Spec, cwd: &Utf8Path) -> Option<Worktree> {
        let text = Some(spec.as_str()).filter(|text| !text.is_empty())?;
        self.checkout_at(&resolve_path(&cwd.join(text)))
    }

    fn only(&self, matches: Vec<Worktree>, spec: &Spec, kind: Option<Kind>) -> Result<Worktree> {
        match <[Worktree; 1]>::try_from(matches) {
            Ok([worktree]) => worktree.require_sound().map(|()| worktree),
            Err(none) if none.is_empty() => Err(self.no_match(spec, kind)),
            Err(several) => Err(ambiguous(spec, &several)),
        }
    }

    pub(crate) fn no_match(&self, spec: &Spec, kind: Option<Kind>) -> Error {
        let pool = kind.map_or(self.worktrees(), |kind| self.worktrees_of(kind));
        let labels = pool
            .iter()
            .flat_map(|worktree| LABELS.iter().filter_map(|label| label(worktree)));
        let labels = std::collections::BTreeSet::from_iter(labels);
        Error::NoMatch {
            spec: spec.0.clone(),
            kind,
            near: hlsl_fs::near_misses(spec.as_str(), labels),
        }
    }
}

pub(crate) fn ambiguous(spec: &Spec, matches: &[Worktree]) -> Error {
    Error::Ambiguous {
        spec: spec.0.clone(),
        matches: matches.iter().map(|found| found.path.clone()).collect(),
    }
}

/// The worktrees that match by the first label that any does.
fn best(pool: &[Worktree], spec: &Spec, labels: &[Label]) -> Vec<Worktree> {
    // A shell's completion adds the slash.
    let text = spec.as_str().trim_end_matches('/');
    for label in labels {
        let fits = |worktree: &&Worktree| label(worktree) == Some(text);
        let mut matches: Vec<Worktree> = pool.iter().filter(fits).cloned().collect();
        let exists = |worktree: &Worktree| worktree.breakage != Some(Breakage::Deleted);
        if matches.iter().any(exists) {
            matches.retain(exists);
        }
        if !matches.is_empty() {
            return matches;
        }
    }
    Vec::new()
}
