//! Moves the root checkouts to their remotes' default branches.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::resolve_path;

use super::remote::{self, Remote};
use super::submodules::{self, Existing, FETCHED};
use super::switch;
use super::writer::GitWriter;
use crate::bare::Bare;
use crate::git::Git;
use crate::links::{self, Links};
use crate::remotes::Remotes;
use crate::{Effect, Kind, Plan, Result, Workspace, gitmodules, status};

impl Workspace {
    /// Plans to move each submodule, and each plain clone in a submodule's
    /// place, to the default branch of the remote that it tracks. One that has local changes or
    /// commits, or is on another branch, is left alone. Asks each remote.
    ///
    /// No history is cut: a full clone stays full, and a shallow one gains
    /// the new commits, so that every branch keeps its base.
    pub fn plan_update(&self) -> Result<Plan> {
        let mut plan = Plan::default();
        let ours = Kind::ALL.map(|kind| Utf8PathBuf::from(kind.directory()));
        let declared = gitmodules::read(self.root()).into_iter();
        let mut seen = BTreeSet::new();
        for relative in ours.into_iter().chain(declared.map(|module| module.path)) {
            if !seen.insert(relative.clone()) {
                continue;
            }
            // A bare repository's root checkout is not in the usual place.
            let kind = Kind::ALL.into_iter().find(|it| relative == it.directory());
            let path = match kind.map(|kind| (kind, self.root_checkout(kind))) {
                Some((_, Some(checkout))) => checkout.path.clone(),
                Some((kind, None)) if let Some(bare) = Bare::find(self.root(), kind) => {
                    plan.leave(&bare.git_dir, "no worktree has its default branch");
                    continue;
                }
                _ => resolve_path(&self.root().join(&relative)),
            };
            if !path.exists() {
                continue;
            }
            match self.reason_to_stay(&path, &relative)? {
                Some(reason) => plan.leave(&path, reason),
                None => self.plan_advance(&mut plan, path, &relative)?,
            }
        }
        Ok(plan)
    }

    /// What can be seen without asking the remote.
    fn reason_to_stay(&self, path: &Utf8Path, relative: &Utf8Path) -> Result<Option<String>> {
        let git = Git::new(path, self.env());
        let Some(links) = Links::of(path) else {
            return Ok(Some("it is not checked out".into()));
        };
        Ok(Some(if !links.mutual {
            "its git links are broken".into()
        } else if let Some(operation) = status::operation_in(&links.git_dir) {
            format!("it is in the middle of a {operation}")
        } else if links.git_dir.join("BISECT_LOG").exists() {
            "it is in the middle of a bisection".into()
        } else if !switch::visible_edits(git)?.is_empty() {
            "it has local changes".into()
        } else if let Some(file) = switch::edits(path, self.env())?.first() {
            hidden_edit(file)
        } else if remote::name(git)?.is_none() {
            "it has no remote".into()
        } else if self.has_detached_commits(git, relative)? {
            "it has local commits on no branch".into()
        } else {
            return Ok(None);
        }))
    }

    fn has_detached_commits(&self, git: Git, relative: &Utf8Path) -> Result<bool> {
        let fetched = format!("--glob={FETCHED}/*");
        let held = ["--not", "--branches", "--tags", "--remotes", &fetched];
        let own = git.read(["rev-list", "--parents", "HEAD"].iter().chain(&held))?;
        // `git submodule update --depth` fetches the recorded commit by its id,
        // and leaves it with a history that joins no branch.
        let is_island = own
            .lines()
            .last()
            .is_some_and(|oldest| !oldest.contains(' '));
        let recorded = match is_island && self.root().join(".git").exists() {
            true => Git::new(self.root(), self.env()).gitlink(relative)?,
            false => None,
        };
        if !recorded.is_some_and(|commit| own.starts_with(&commit)) {
            return Ok(!own.is_empty());
        }
        let made_here = git.read(["rev-list", "-g", "--grep-reflog=^commit", "HEAD"])?;
        Ok(made_here.lines().any(|commit| own.contains(commit)))
    }

    fn plan_advance(&self, plan: &mut Plan, path: Utf8PathBuf, name: &Utf8Path) -> Result<()> {
        let remote = Remote::ask(&path, &[], self)?;
        let branch = Links::of(&path).and_then(|links| links::branch(&links.git_dir, self.env()));
        if let Some(own) = branch.as_ref().filter(|own| **own != remote.default_branch) {
            plan.leave(&path, format!("it is on your branch {own}"));
            return Ok(());
        }
        let remotes = Remotes::of(Git::new(&path, self.env()))?;
        if let Some(upstream) = remotes.upstream().filter(|it| *it != remote.name) {
            let (fork, default) = (&remote.name, &remote.default_branch);
            plan.note(format!(
                "{default} of {name} tracks {fork}, which may lag behind {upstream}; \
                 `git branch --set-upstream-to` changes that"
            ));
        }
        let refspec = remote::refspec(&remote.name, &remote.default_branch);
        let fetch = [
            "fetch",
            "--progress",
            "--no-recurse-submodules",
            "--",
            &remote.name,
            &refspec,
        ];
        plan.git(format!("fetch {name}"), &path, &fetch, remote::fetch)
            .long();
        plan.affected.extend(self.at(&path).cloned());
        let reason = format!("move {name} to {}/{}", remote.name, remote.default_branch);
        plan.step(reason, move |writer| {
            let effect = advance(writer, &path, &remote, branch.is_some())?;
            writer.report(&path, effect);
            Ok(())
        });
        Ok(())
    }
}

fn advance(
    writer: &GitWriter,
    path: &Utf8Path,
    remote: &Remote,
    on_branch: bool,
) -> Result<Effect> {
    let git = writer.git(path);
    let from = git.read(["rev-parse", "--verify", "HEAD"])?;
    let to = git.read(["rev-parse", "--verify", &remote.tracking_ref()])?;
    let unchanged = |reason: String| Ok(Effect::Unchanged { reason });
    if from == to {
        submodules::fill(path, Existing::Keep, writer.env, writer.observer)?;
        return unchanged("it is up to date".into());
    }
    if on_branch && !git.is_ancestor(&from, &to)? {
        return unchanged(format!("its {} has local commits", remote.default_branch));
    }
    let how = match on_branch {
        true => ["merge", "--ff-only"],
        false => ["checkout", "--detach"],
    };
    if let Err(error) = switch::files(writer, path, &how, &to) {
        let in_the_way = switch::in_the_way(path, (&from, &to), writer.env)?;
        return match in_the_way.first() {
            Some(name) if name == ".gitignore" => unchanged(hidden_edit(name)),
            Some(name) => unchanged(format!("your untracked or ignored {name} is in the way")),
            None => Err(error),
        };
    }
    switch::align_submodules(writer, path, &from)?;
    Ok(Effect::Updated { from, to })
}

fn hidden_edit(file: &Utf8Path) -> String {
    format!("its {file} has an edit behind skip-worktree or assume-unchanged")
}
