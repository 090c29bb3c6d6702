//! The work that removing a worktree would lose.

use std::collections::BTreeSet;
use std::fmt;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use super::loose_files::LooseFiles;
use super::submodules::{FETCHED, is_filled};
use crate::git::Git;
use crate::links;
use crate::{Result, Worktree, status};

/// Work that exists only in a worktree that is to be removed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// The worktree's name.
    pub worktree: String,
    /// What it holds.
    pub work: Work,
}

/// A kind of work. Paths are relative to the worktree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Work {
    /// Tracked files with changes, those that git is told to overlook included.
    Edits(Vec<Utf8PathBuf>),
    /// Files that git does not know.
    Untracked(Vec<Utf8PathBuf>),
    /// Files that git ignores, and that no build or tool made.
    Ignored(Vec<Utf8PathBuf>),
    /// This many commits that no branch or tag holds.
    Commits(usize),
    /// This commit was made while detached and left behind, so that only the
    /// worktree's own reflog holds it.
    Abandoned(String),
    /// Commits or stashes that only this nested submodule has.
    SubmoduleCommits(Utf8PathBuf),
    /// A rebase, merge or cherry-pick that has stopped half-way.
    Operation(&'static str),
    /// `git worktree lock` protects it.
    Locked,
    /// A build or test uses one of its directories; these hold the lock.
    Build(Vec<String>),
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.worktree)?;
        match &self.work {
            Work::Edits(paths) => write!(f, "edits to {}", some_of(paths)),
            Work::Untracked(paths) => write!(f, "untracked {}", some_of(paths)),
            Work::Ignored(paths) => write!(f, "ignored, but no build product: {}", some_of(paths)),
            Work::Commits(1) => write!(f, "a detached commit on no branch"),
            Work::Commits(count) => write!(f, "{count} detached commits on no branch"),
            Work::Abandoned(id) => write!(f, "the commit {id:.12}, left behind on no branch"),
            Work::SubmoduleCommits(path) => write!(f, "commits in the submodule {path}"),
            Work::Operation(name) => write!(f, "an unfinished {name}"),
            Work::Locked => write!(f, "locked with `git worktree lock`"),
            Work::Build(holders) if holders.is_empty() => write!(f, "a running build"),
            Work::Build(holders) => write!(f, "a running build: {}", holders.join(", ")),
        }
    }
}

fn some_of(paths: &[Utf8PathBuf]) -> String {
    let names: Vec<&str> = paths.iter().take(3).map(|path| path.as_str()).collect();
    match paths.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}

impl Worktree {
    pub(crate) fn loss(&self, work: Work) -> Loss {
        let worktree = self.name.clone();
        Loss { worktree, work }
    }

    /// Everything but a running build. `generated` are paths that do not count.
    pub(crate) fn losses(&self, generated: &[Utf8PathBuf], env: &Environment) -> Result<Vec<Loss>> {
        let mut files = LooseFiles::default();
        let mut nested = git_dirs_under(&self.git_dir.join("modules"));
        if self.breakage.is_none() {
            files.gather(&self.path, env)?;
            nested.append(&mut files.submodules);
        } else if self.git_dir.join("index").exists() {
            // It may only have been moved, and its index is here.
            let staged = in_git_dir(
                &self.git_dir,
                &["diff", "--cached", "--name-only", "-z"],
                env,
            )?;
            files.edits.extend(
                staged
                    .split_terminator('\0')
                    .map(|name| self.path.join(name)),
            );
        }
        let kinds = [Work::Edits, Work::Untracked, Work::Ignored];
        let lists = [files.edits, files.untracked, files.ignored];
        let mut work = Vec::new();
        for (kind, paths) in kinds.into_iter().zip(lists) {
            let paths = paths.iter().filter(|path| !generated.contains(path));
            let paths: Vec<_> = paths.map(|path| self.inside(path)).collect();
            work.extend((!paths.is_empty()).then(|| kind(paths)));
        }
        work.extend(self.operation_in_progress().map(Work::Operation));
        work.extend(self.git_dir.join("locked").exists().then_some(Work::Locked));
        let detached = self.on_no_branch(&["HEAD", "--glob=refs/worktree/*"], env)?;
        work.extend((!detached.is_empty()).then_some(Work::Commits(detached.len())));
        for commit in self.left_behind(env)? {
            if !detached.contains(&commit) && !self.on_no_branch(&[&commit], env)?.is_empty() {
                work.push(Work::Abandoned(commit));
            }
        }
        nested.sort();
        nested.dedup();
        for git_dir in nested {
            let path = self.submodule_path(&git_dir);
            if self.has_own_commits(&git_dir, &path, env)? {
                work.push(Work::SubmoduleCommits(path));
            }
        }
        Ok(work.into_iter().map(|work| self.loss(work)).collect())
    }

    fn inside(&self, path: &Utf8Path) -> Utf8PathBuf {
        path.strip_prefix(&self.path).unwrap_or(path).into()
    }

    /// The commits that were made here, and that a checkout then left while detached.
    fn left_behind(&self, env: &Environment) -> Result<BTreeSet<String>> {
        let log = [
            "log",
            "-g",
            "--no-show-signature",
            "--ignore-missing",
            "--format=%H %gs",
            "HEAD",
            "--",
        ];
        let log = in_git_dir(&self.git_dir, &log, env)?;
        let entries = || log.lines().filter_map(|line| line.split_once(' '));
        let was_left = |id: &str| {
            entries().any(|(_, what)| {
                what.strip_prefix("checkout: moving from ")
                    .is_some_and(|rest| rest.starts_with(id))
            })
        };
        let made = entries().filter(|(id, what)| what.starts_with("commit") && was_left(id));
        Ok(made.map(|(id, _)| id.into()).collect())
    }

    /// The commits of `own` that no branch or tag holds.
    fn on_no_branch(&self, own: &[&str], env: &Environment) -> Result<Vec<String>> {
        let private = ["--exclude=refs/worktree/*", "--exclude=refs/bisect/*"];
        let kept = ["--glob=refs/*", "main-worktree/HEAD"];
        let revisions = [&["--ignore-missing"], own, &["--not"], &private, &kept].concat();
        Ok(rev_list(&self.git_dir, &revisions, env)?
            .lines()
            .map(Into::into)
            .collect())
    }

    fn submodule_path(&self, git_dir: &Utf8Path) -> Utf8PathBuf {
        let name = git_dir.strip_prefix(self.git_dir.join("modules"));
        match links::main_checkout(git_dir) {
            Some(checkout) => self.inside(&checkout),
            None => name.unwrap_or(git_dir).into(),
        }
    }

    /// Whether a submodule has commits that it did not fetch, and that the main
    /// checkout's copy lacks. What its parent records proves nothing: the user
    /// may have recorded a commit of their own.
    fn has_own_commits(
        &self,
        git_dir: &Utf8Path,
        path: &Utf8Path,
        env: &Environment,
    ) -> Result<bool> {
        let fetched = format!("--glob={FETCHED}/*");
        let own = [
            "--ignore-missing",
            "--all",
            "--not",
            "--remotes",
            &fetched,
            "FETCH_HEAD",
        ];
        let commits = rev_list(git_dir, &own, env)?;
        let twin = links::main_checkout(&self.common_dir).map(|main| main.join(path));
        let twin = twin.filter(|twin| is_filled(twin) && !twin.starts_with(&self.path));
        let held_by = |twin: Utf8PathBuf| {
            let list = ["rev-list", "-1", "--stdin", "--not", "--all"];
            let rest = Git::new(&twin, env).read_from(list, super::writer::file_of(&commits).ok()?);
            rest.ok().filter(String::is_empty)
        };
        let is_saved = commits.is_empty() || twin.and_then(held_by).is_some();
        Ok(!is_saved || status::operation_in(git_dir).is_some())
    }
}

fn rev_list(git_dir: &Utf8Path, revisions: &[&str], env: &Environment) -> Result<String> {
    in_git_dir(git_dir, &[&["rev-list"], revisions, &["--"]].concat(), env)
}

/// Works in a git directory whose checkout is gone too.
fn in_git_dir(git_dir: &Utf8Path, args: &[&str], env: &Environment) -> Result<String> {
    Git::new(git_dir, env).read([&["--git-dir=.", "--work-tree=."], args].concat())
}

/// The git directories under a `modules` directory, checked out or not.
fn git_dirs_under(dir: &Utf8Path) -> Vec<Utf8PathBuf> {
    let mut found = Vec::new();
    for inner in links::subdirectories(dir) {
        if inner.join("HEAD").is_file() {
            found.extend(git_dirs_under(&inner.join("modules")));
            found.push(inner);
        } else {
            found.extend(git_dirs_under(&inner));
        }
    }
    found
}
