//! Cuts a clone back to depth 2.
//!
//! `git fetch --depth` and `git reflog expire` would cut other worktrees'
//! branches and empty the stash list, so the boundary is worked out here.

use camino::Utf8Path;

use super::cut::Window;
use super::remote::{self, Remote};
use super::writer::GitWriter;
use crate::git::Git;
use crate::{Effect, Error, Kind, Plan, Result, Workspace, Worktree, links};

/// A ref and the object that it names.
struct Ref {
    name: String,
    id: String,
    /// The remote-tracking ref that this local branch follows.
    follows: String,
}

impl Workspace {
    /// Plans to drop a repository's history below depth 2, with the branches
    /// and tags that its remote still has. Asks that remote. Local branches,
    /// tags, stashes and reflogs stay; it refuses with [`Error::WouldCut`] if
    /// a branch would lose its base, and with [`Error::Borrowed`] if a clone in
    /// the workspace borrows its objects.
    pub fn plan_truncate_history(&self, kind: Kind) -> Result<Plan> {
        let checkout = self.sound_root(kind)?;
        let siblings = self.worktrees_of(kind).iter();
        let siblings: Vec<_> = siblings
            .filter(|other| other.common_dir == checkout.common_dir)
            .collect();
        for worktree in &siblings {
            // Its autostash is named by no ref, and would be pruned.
            if let Some(operation) = worktree.operation_in_progress() {
                let path = worktree.path.clone();
                return Err(Error::InProgress { path, operation });
            }
        }
        let records = links::registrations(&checkout.common_dir).into_iter();
        let mut places = records.filter_map(|record| links::back_link(&record));
        // Our own scratch worktrees walk the history that would go.
        if let Some(path) = places.find(|place| place.starts_with(self.state_dir().join("bisect")))
        {
            let operation = crate::error::BISECTION;
            return Err(Error::InProgress { path, operation });
        }
        self.guard().pruning(checkout)?;
        let git = Git::new(&checkout.path, self.env());
        let remote = Remote::ask(&checkout.path, &["refs/heads/*", "refs/tags/*"], self)?;
        let window = window(git, checkout, &remote)?;
        let refs = refs(git)?;

        let mut branches = Vec::new();
        for Ref { name, id, .. } in &refs {
            if let Some(branch) = name.strip_prefix("refs/heads/")
                && window.cuts_off(git, id, true)?
            {
                branches.push(branch.into());
            }
        }
        for detached in siblings
            .iter()
            .filter(|it| it.branch.is_none() && it.breakage.is_none())
        {
            if window.cuts_off(git, &detached.head(self.env())?, false)? {
                branches.push(format!("the detached HEAD of {}", detached.name));
            }
        }
        if !branches.is_empty() {
            let path = checkout.path.clone();
            return Err(Error::WouldCut { path, branches });
        }
        steps(git, checkout.clone(), &remote, window, refs)
    }
}

/// Depth 2 counts from the checkout's commit when that lags behind the remote.
fn window(git: Git, checkout: &Worktree, remote: &Remote) -> Result<Window> {
    let (revision, kind) = (remote.tracking_ref(), checkout.kind);
    let tip = git
        .commit(&revision)?
        .ok_or(Error::NoRevision { revision, kind })?;
    let follows = checkout
        .branch()
        .is_none_or(|own| own == remote.default_branch);
    let base = git.ask(["merge-base", "HEAD", &tip])?;
    let head = git.commit("HEAD")?;
    let anchor = base.filter(|base| follows && head.as_ref() == Some(base));
    Window::new(git, &tip, anchor.as_ref().unwrap_or(&tip))
}

fn refs(git: Git) -> Result<Vec<Ref>> {
    let listing = git.read([
        "for-each-ref",
        "--format=%(refname) %(objectname) %(upstream)",
    ])?;
    let parse = |line: &str| {
        let mut fields = line.split(' ').map(String::from);
        Some(Ref {
            name: fields.next()?,
            id: fields.next()?,
            follows: fields.next()?,
        })
    };
    Ok(listing.lines().filter_map(parse).collect())
}

/// Whether a ref only mirrors one that can be fetched again.
fn is_mirror(candidate: &Ref, remote: &Remote, refs: &[Ref]) -> bool {
    let prefix = format!("refs/remotes/{}/", remote.name);
    let Some(branch) = candidate.name.strip_prefix(&prefix) else {
        let is_tag = candidate.name.starts_with("refs/tags/");
        return is_tag && remote.refs.get(&candidate.name) == Some(&candidate.id);
    };
    let is_followed = refs.iter().any(|local| local.follows == candidate.name);
    let is_there = remote.refs.contains_key(&format!("refs/heads/{branch}"));
    is_there && !is_followed && branch != remote.default_branch
}

fn steps(
    git: Git,
    checkout: Worktree,
    remote: &Remote,
    window: Window,
    refs: Vec<Ref>,
) -> Result<Plan> {
    let mut plan = Plan::default();
    let (path, name) = (checkout.path.clone(), checkout.name.clone());
    let size_before = size_of(&checkout.common_dir.join("objects"));
    let mirrors: Vec<&Ref> = refs
        .iter()
        .filter(|it| is_mirror(it, remote, &refs))
        .collect();

    let (key, every) = (
        format!("remote.{}.fetch", remote.name),
        remote::refspec(&remote.name, "*"),
    );
    if git
        .ask(["config", "--fixed-value", "--get", &key, &every])?
        .is_some()
    {
        let one = remote::refspec(&remote.name, &remote.default_branch);
        let replace = [
            "config",
            "--fixed-value",
            "--replace-all",
            &key,
            &one,
            &every,
        ];
        plan.change(
            format!("follow only {}", remote.default_branch),
            &path,
            &replace,
        );
    }
    if !mirrors.is_empty() {
        let reason = format!(
            "drop {} branches and tags that {} has",
            mirrors.len(),
            remote.name
        );
        let delete = |it: &&Ref| format!("delete {} {}\n", it.name, it.id);
        let (path, commands) = (path.clone(), mirrors.iter().map(delete).collect::<String>());
        plan.step(reason, move |writer| {
            writer.feed(&path, &["update-ref", "--no-deref", "--stdin"], &commands)
        });
    }

    let common_dir = checkout.common_dir.clone();
    plan.step(format!("cut the history of {name}"), move |writer| {
        cut(writer, &checkout, &window)
    });
    plan.transfer(
        format!("repack {name}"),
        &path,
        &["repack", "-a", "-d", "-l"],
    );
    plan.step("delete the objects that nothing needs", move |writer| {
        // Spares what a commit in another worktree writes meanwhile; `now` would not.
        writer.change(&path, &["prune", "--expire=0.seconds.ago"])?;
        let freed_bytes = size_before.saturating_sub(size_of(&common_dir.join("objects")));
        writer.report(&path, Effect::Truncated { freed_bytes });
        Ok(())
    });
    Ok(plan)
}

fn cut(writer: &GitWriter, checkout: &Worktree, window: &Window) -> Result<()> {
    let file = checkout.common_dir.join("shallow");
    let old = match file.exists() {
        true => fs_err::read_to_string(&file)?,
        false => String::new(),
    };
    let boundary = window.boundary(writer.git(&checkout.path), &old)?;
    // A commit graph would go on naming the commits that are about to go.
    let info = checkout.common_dir.join("objects/info");
    hlsl_fs::remove_tree(&info.join("commit-graphs"))?;
    if info.join("commit-graph").exists() {
        hlsl_fs::remove_file(info.join("commit-graph"))?;
    }
    if !boundary.is_empty() {
        hlsl_fs::replace(&file, boundary)?;
    }
    Ok(())
}

fn size_of(dir: &Utf8Path) -> u64 {
    let entries = walkdir::WalkDir::new(dir).into_iter().flatten();
    let files = entries.filter_map(|entry| entry.metadata().ok().filter(|it| it.is_file()));
    files.map(|file| file.len()).sum()
}
