//! The commits that would go with a git directory.
//!
//! The question is what reaches a commit, not what made it, so every ref and
//! every reflog entry counts. The exceptions are those that can be shown to
//! exist elsewhere, and the drafts of a rebase.

use std::collections::BTreeSet;

use camino::Utf8Path;
use hlsl_fs::Environment;

use super::reflog::Reflog;
use crate::change::submodules::FETCHED;
use crate::change::writer::file_of;
use crate::git::Git;
use crate::{Result, links, status};

/// Every ref and reflog, less those of the repository's other worktrees.
const ALL_HERE: [&str; 3] = ["--single-worktree", "--all", "--reflog"];

/// A git directory, whose checkout may be gone.
#[derive(Clone, Copy)]
pub(crate) struct GitDir<'a> {
    path: &'a Utf8Path,
    env: &'a Environment,
}

impl<'a> GitDir<'a> {
    pub(crate) fn new(path: &'a Utf8Path, env: &'a Environment) -> Self {
        Self { path, env }
    }

    /// The files whose changes are in its index.
    pub(super) fn staged(self) -> Result<Vec<String>> {
        let names = self.read(&["diff", "--cached", "--name-only", "-z"], "")?;
        Ok(names.split_terminator('\0').map(Into::into).collect())
    }

    /// What a linked worktree's HEAD and own refs hold, and no branch or tag does.
    pub(super) fn detached_commits(self) -> Result<Vec<String>> {
        let own = ["HEAD", "--glob=refs/worktree/*", "--not"];
        let private = ["--exclude=refs/worktree/*", "--exclude=refs/bisect/*"];
        let kept = ["--glob=refs/*", "main-worktree/HEAD"];
        self.rev_list(&[&own[..], &private, &kept].concat(), &[], &[])
    }

    /// The newest of the commits that only a linked worktree's git directory
    /// reaches, and `known` do not. A branch's reflog outlives the worktree, so
    /// what an amend or a rebase replaced on a branch is not among them.
    pub(super) fn abandoned_commits(self, known: &[String]) -> Result<Vec<String>> {
        let tips = self.tips(&self.reflog()?)?;
        let known = [known, &self.last_fetched()].concat();
        let common_dir = links::common_dir(self.path).unwrap_or(self.path.into());
        let options = [&["--parents", "--not"], &ALL_HERE[..]].concat();
        Ok(newest(
            &GitDir::new(&common_dir, self.env).rev_list(&options, &tips, &known)?,
        ))
    }

    /// The newest of the commits that only a linked worktree's own refs name.
    /// `git prune` in another worktree does not see those refs.
    pub(super) fn privately_named_commits(self) -> Result<Vec<String>> {
        let private = [
            "--no-walk",
            "--glob=refs/worktree/*",
            "--glob=refs/bisect/*",
        ];
        let tips = self.rev_list(&private, &[], &[])?;
        let Some(common_dir) = links::common_dir(self.path).filter(|_| !tips.is_empty()) else {
            return Ok(Vec::new());
        };
        let options = ["--parents", "--not", "--all", "--reflog"];
        Ok(newest(&GitDir::new(&common_dir, self.env).rev_list(
            &options,
            &tips,
            &[],
        )?))
    }

    /// Whether a submodule has commits that it did not fetch, and that `twin`,
    /// the main checkout's copy, lacks. What its parent records proves nothing:
    /// the user may have recorded a commit of their own.
    pub(super) fn has_own_commits(self, twin: Option<&Utf8Path>) -> Result<bool> {
        let own = self.unfetched(&self.reflog()?, Vec::new())?;
        let is_held_by = |twin| {
            // Without `--ignore-missing`, git fails on a commit that it lacks.
            let list = [&["rev-list", "-1", "--stdin", "--not"], &ALL_HERE[..]].concat();
            let rest = GitDir::new(twin, self.env).read(&list, &(own.join("\n") + "\n"));
            rest.is_ok_and(|rest| rest.is_empty())
        };
        let is_saved = own.is_empty() || twin.is_some_and(is_held_by);
        Ok(!is_saved || status::operation_in(self.path).is_some())
    }

    /// Whether a clone has commits of its own. A release's tag may be on no
    /// branch, so tags count as fetched unless their commit was made here.
    pub(super) fn has_changed_since_cloned(self) -> Result<bool> {
        let reflog = self.reflog()?;
        let mut tags = self.rev_list(&["--no-walk", "--tags"], &[], &[])?;
        tags.retain(|id| !reflog.made(id));
        Ok(!self.unfetched(&reflog, tags)?.is_empty() || status::operation_in(self.path).is_some())
    }

    pub(super) fn was_filled_by_us(self) -> bool {
        let marks = self.read(&["for-each-ref", "--count=1", FETCHED], "");
        marks.is_ok_and(|marks| !marks.is_empty())
    }

    /// The commits that HEAD has been at, but that were not made here.
    pub(crate) fn visited_commits(self) -> Result<Vec<String>> {
        Ok(self.reflog()?.visited())
    }

    /// The commits that neither `fetched` reach, nor anything that came from a remote.
    fn unfetched(self, reflog: &Reflog, mut fetched: Vec<String>) -> Result<Vec<String>> {
        fetched.extend(self.last_fetched());
        fetched.extend(reflog.cloned());
        // In a shallow clone, a remote branch does not reach where it was before.
        fetched.extend(self.ids_in("shallow"));
        fetched.extend(self.former_remote_tips()?);
        let by_id = format!("--glob={FETCHED}/*");
        self.rev_list(
            &["--not", "--remotes", &by_id],
            &self.tips(reflog)?,
            &fetched,
        )
    }

    /// Where remote branches were before someone rewrote them. Git does not
    /// print where a reflog's first entry came from, so the files are read too.
    fn former_remote_tips(self) -> Result<Vec<String>> {
        let mut tips = self.rev_list(&["--walk-reflogs", "--remotes"], &[], &[])?;
        let logs = walkdir::WalkDir::new(self.path.join("logs/refs/remotes"));
        let logs = logs
            .into_iter()
            .flatten()
            .flat_map(|it| fs_err::read(it.path()));
        tips.extend(logs.filter_map(|log| leading_id(&String::from_utf8_lossy(&log))));
        Ok(tips)
    }

    /// What its refs and reflogs name.
    fn tips(self, reflog: &Reflog) -> Result<Vec<String>> {
        let named = |by| self.rev_list(&["--no-walk", "--single-worktree", by], &[], &[]);
        let (mut tips, drafts) = (named("--reflog")?, reflog.drafts());
        tips.retain(|id| !drafts.contains(id.as_str()));
        tips.extend(named("--all")?);
        Ok(tips)
    }

    fn reflog(self) -> Result<Reflog> {
        let log = ["log", "-g", "--no-show-signature", "--ignore-missing"];
        let log = [&log[..], &["--format=%H %gs", "HEAD", "--"]].concat();
        Ok(Reflog::parse(&self.read(&log, "")?))
    }

    fn last_fetched(self) -> Vec<String> {
        self.ids_in("FETCH_HEAD")
    }

    fn ids_in(self, file: &str) -> Vec<String> {
        let text = fs_err::read_to_string(self.path.join(file)).unwrap_or_default();
        text.lines().filter_map(leading_id).collect()
    }

    fn rev_list(self, options: &[&str], from: &[String], but: &[String]) -> Result<Vec<String>> {
        let from = from.iter().map(|id| format!("{id}\n"));
        let input: String = from
            .chain(but.iter().map(|id| format!("^{id}\n")))
            .collect();
        let args = [
            &["rev-list", "--ignore-missing", "--stdin"],
            options,
            &["--"],
        ]
        .concat();
        Ok(self.read(&args, &input)?.lines().map(Into::into).collect())
    }

    fn read(self, args: &[&str], input: &str) -> Result<String> {
        let args = [&["--git-dir=.", "--work-tree=."], args].concat();
        let git = Git::new(self.path, self.env);
        match input {
            "" => git.read(args),
            _ => git.read_from(args, file_of(input)?),
        }
    }
}

fn leading_id(line: &str) -> Option<String> {
    let id = line.split(|it: char| !it.is_ascii_hexdigit()).next()?;
    (id.len() >= 40).then(|| id.into())
}

/// The commits that are no other's parent, from lines of `rev-list --parents`.
fn newest(lines: &[String]) -> Vec<String> {
    let parents: BTreeSet<&str> = lines.iter().flat_map(|it| it.split(' ').skip(1)).collect();
    let commits = lines.iter().filter_map(|line| line.split(' ').next());
    commits
        .filter(|id| !parents.contains(id))
        .map(Into::into)
        .collect()
}
