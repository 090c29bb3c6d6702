//! Worktrees of `hd`'s own: those of a bisection, and those of a worktree's base.

mod snapshot;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Access, Lock};
use hlsl_process::CancelToken;

pub use self::snapshot::Snapshot;
use crate::change::submodules::{self, Existing};
use crate::change::writer::GitWriter;
use crate::discover::STATE_DIR;
use crate::guard::{GitDir, ScratchCheckout};
use crate::links::{self, Links};
use crate::{Error, Kind, Result, Workspace, Worktree};

const PARENT: &str = "bisect";
const PARENT_OF_BASES: &str = "against";

/// The user's hooks are meant for checkouts of their own.
const NO_HOOKS: &str = "core.hooksPath=/dev/null";

/// A directory in the workspace's state that holds at most one detached
/// worktree of each repository. The workspace does not list them. Hold its
/// [lock](Self::try_lock) while changing it.
#[derive(Clone, Debug)]
pub struct Scratch {
    workspace: Workspace,
    dir: Utf8PathBuf,
}

impl Workspace {
    /// The place for bisecting `kind` on behalf of `target`. Creates nothing.
    pub fn scratch(&self, kind: Kind, target: &Worktree) -> Scratch {
        self.scratch_for(target, PARENT, &kind.to_string())
    }

    /// The scratch directories that exist: of running bisections, and of
    /// interrupted ones.
    pub fn scratches(&self) -> Vec<Scratch> {
        self.scratches_in(PARENT)
    }

    /// The place for testing the commits that `target`'s work starts from. Creates nothing.
    pub fn base_scratch(&self, target: &Worktree) -> Scratch {
        self.scratch_for(target, PARENT_OF_BASES, &target.name)
    }

    fn scratch_for(&self, target: &Worktree, parent: &str, label: &str) -> Scratch {
        let digest = sha1_smol::Sha1::from(self.key(&target.path)).hexdigest();
        let name = format!("{label}-{}", &digest[..8]);
        Scratch {
            workspace: self.clone(),
            dir: self.state_dir().join(parent).join(name),
        }
    }

    /// Those of all worktrees that exist, also of worktrees that have gone.
    pub fn base_scratches(&self) -> Vec<Scratch> {
        self.scratches_in(PARENT_OF_BASES)
    }

    fn scratches_in(&self, parent: &str) -> Vec<Scratch> {
        let dirs = links::subdirectories(&self.state_dir().join(parent)).into_iter();
        // A removal that was killed leaves the directory under another name.
        let dirs = dirs.map(|dir| {
            let name = dir.file_name().unwrap_or("");
            dir.with_file_name(name.trim_start_matches(".hd-trash-"))
        });
        let dirs: std::collections::BTreeSet<_> = dirs.collect();
        dirs.into_iter()
            .map(|dir| Scratch {
                workspace: self.clone(),
                dir,
            })
            .collect()
    }
}

impl Scratch {
    /// Lets `cancel` end its waits, and its fetches of submodules.
    pub fn with_cancel_token(mut self, cancel: CancelToken) -> Self {
        self.workspace.cancel = cancel;
        self
    }

    /// The directory. Its user may keep files of its own there.
    pub fn path(&self) -> &Utf8Path {
        &self.dir
    }

    /// The repository that it is for bisecting, unless a stranger made it.
    pub fn kind(&self) -> Option<Kind> {
        self.dir.file_name()?.split('-').next()?.parse().ok()
    }

    /// The name of the worktree whose base `checkout` is, if it is one.
    pub fn owner_of_base(checkout: &Utf8Path) -> Option<&str> {
        let dir = checkout.parent()?;
        let (name, _digest) = dir.file_name()?.rsplit_once('-')?;
        let parent = Utf8Path::new(STATE_DIR).join(PARENT_OF_BASES);
        dir.parent()?.ends_with(parent).then_some(name)
    }

    /// Where a repository's worktree is, or will be.
    pub fn path_of(&self, kind: Kind) -> Utf8PathBuf {
        self.dir.join(kind.directory())
    }

    /// Claims it for `holder`, unless another process has.
    pub fn try_lock(&self, holder: &str) -> Result<Option<Lock>> {
        self.workspace.create_state_dir()?;
        let file = self.workspace.lock_file(&self.dir);
        let mut lock = Lock::try_acquire(&file, Access::Exclusive, holder)?;
        lock.iter_mut().try_for_each(Lock::mark_recovered)?;
        Ok(lock)
    }

    /// Moves the worktree of `source`'s repository to `commit`, with its
    /// submodules. Untouched files keep their times, and build trees stay.
    pub fn check_out(&self, source: &Worktree, commit: &str) -> Result<Worktree> {
        self.bring_to(source, commit, |is_whole, dir| {
            match is_whole {
                true => self.note_visit(source.kind, commit)?,
                false => self.create(source, commit)?,
            }
            self.move_to(commit, dir)
        })
    }

    /// Makes a worktree that stays as `snapshot` is, whatever happens to the
    /// original. One that is so already is left alone.
    pub fn copy(&self, snapshot: &Snapshot) -> Result<Worktree> {
        let Snapshot { worktree, head, .. } = snapshot;
        self.bring_to(worktree, snapshot.id(), |_, dir| {
            self.create(worktree, head)?;
            self.move_to(head, dir)?;
            snapshot.apply(dir)
        })
    }

    /// Refuses with [`Error::HoldsWork`] if someone has made a commit or a
    /// checkout in it. Changed files are not work here.
    pub fn check_removal(&self) -> Result<()> {
        let checkouts = Result::<Vec<_>>::from_iter(Kind::ALL.map(|kind| self.describe(kind)))?;
        (self.workspace.guard()).scratch(&hlsl_fs::resolve_path(&self.dir), &checkouts)
    }

    /// Deletes the directory, and git's records of its worktrees, unless
    /// [`Self::check_removal`] refuses.
    pub fn remove(&self) -> Result<()> {
        let _writer = self.writer()?;
        self.check_removal()?;
        for kind in Kind::ALL {
            self.unregister(kind)?;
        }
        Ok(hlsl_fs::remove_tree(&self.dir)?)
    }

    /// A stamp says what a worktree holds. It is absent during `change`, so a
    /// worktree whose git was killed is made anew, not mended.
    fn bring_to(
        &self,
        source: &Worktree,
        wanted: &str,
        change: impl FnOnce(bool, &Utf8Path) -> Result<()>,
    ) -> Result<Worktree> {
        source.require_sound()?;
        let dir = self.path_of(source.kind);
        let stamp = self.dir.join(format!("{}.stamp", source.kind));
        let ours = || Links::of(&dir).filter(|l| l.mutual && l.common_dir == source.common_dir);
        let held = hlsl_fs::read_text(&stamp)?.filter(|_| ours().is_some());
        if held.as_deref() != Some(wanted) {
            if stamp.exists() {
                fs_err::remove_file(&stamp)?;
            }
            change(held.is_some(), &dir)?;
            hlsl_fs::replace(&stamp, wanted)?;
        }
        self.worktree(source.kind)
    }

    /// Not `Worktree::inspect`: an old commit may lack what marks its kind.
    fn worktree(&self, kind: Kind) -> Result<Worktree> {
        let dir = hlsl_fs::canonicalize(self.path_of(kind))?;
        let links = Links::of(&dir).ok_or_else(|| Error::NoWorkspace { start: dir.clone() })?;
        Ok(Worktree::new(kind, dir, links, self.workspace.env()))
    }

    fn create(&self, source: &Worktree, commit: &str) -> Result<()> {
        let dir = self.path_of(source.kind);
        let writer = self.writer()?;
        let old = self.describe(source.kind)?;
        self.workspace.guard().scratch(&old.path.clone(), &[old])?;
        self.unregister(source.kind)?;
        hlsl_fs::remove_tree(&dir)?;
        self.note_visit(source.kind, commit)?;
        // Twice forced, it takes the place of a record that a kill left locked.
        let add = [
            "-c",
            NO_HOOKS,
            "worktree",
            "add",
            "--force",
            "--force",
            "--detach",
            "--no-checkout",
        ];
        writer.change(
            &source.path,
            &[&add[..], &["--", dir.as_str(), commit]].concat(),
        )
    }

    fn move_to(&self, commit: &str, dir: &Utf8Path) -> Result<()> {
        let writer = self.writer()?;
        let workers = writer.git(dir).checkout_workers()?;
        let checkout = [
            "-c",
            NO_HOOKS,
            "-c",
            &workers,
            "checkout",
            "--force",
            "--detach",
            "--no-recurse-submodules",
        ];
        writer.change(dir, &[&checkout[..], &[commit, "--"]].concat())?;
        submodules::fill(dir, Existing::Align, writer.env, writer.observer)
    }

    /// Waits for a git that a killed bisection left running.
    fn writer(&self) -> Result<GitWriter<'_>> {
        let file = self.workspace.lock_file(&self.dir).with_extension("git");
        fs_err::create_dir_all(file.with_file_name(""))?;
        GitWriter::lock(&file, self.workspace.env(), &self.workspace.cancel)
    }

    fn describe(&self, kind: Kind) -> Result<ScratchCheckout> {
        Ok(ScratchCheckout {
            path: hlsl_fs::resolve_path(&self.path_of(kind)),
            records: self.records(kind),
            visited: self.visited(kind)?,
        })
    }

    /// A searched commit may be on no branch, and is still not the user's work.
    fn note_visit(&self, kind: Kind, commit: &str) -> Result<()> {
        let mut visited = self.visited(kind)?;
        visited.push(commit.into());
        fs_err::create_dir_all(&self.dir)?;
        Ok(hlsl_fs::replace(
            &self.visits_file(kind),
            visited.join("\n"),
        )?)
    }

    fn visited(&self, kind: Kind) -> Result<Vec<String>> {
        if let Some(list) = hlsl_fs::read_text(&self.visits_file(kind))? {
            return Ok(list.lines().map(Into::into).collect());
        }
        // An earlier release kept no list. What cannot be read excuses no commit.
        let in_reflog =
            |record: Utf8PathBuf| GitDir::new(&record, self.workspace.env()).visited_commits();
        Ok(self
            .records(kind)
            .into_iter()
            .flat_map(in_reflog)
            .flatten()
            .collect())
    }

    fn visits_file(&self, kind: Kind) -> Utf8PathBuf {
        self.dir.join(format!("{kind}.visited"))
    }

    /// By hand, since `git worktree prune` would also forget the user's
    /// worktrees on a disk that is not mounted.
    fn unregister(&self, kind: Kind) -> Result<()> {
        Ok(self
            .records(kind)
            .iter()
            .try_for_each(fs_err::remove_dir_all)?)
    }

    /// The git directories of a repository's worktree here.
    fn records(&self, kind: Kind) -> Vec<Utf8PathBuf> {
        let dir = self.path_of(kind);
        let below_root = dir.strip_prefix(self.workspace.root()).unwrap_or(&dir);
        let sound = self
            .workspace
            .worktrees_of(kind)
            .iter()
            .filter(|w| w.breakage.is_none());
        let repositories: std::collections::BTreeSet<_> = sound.map(|w| &w.common_dir).collect();
        let own = Links::of(&dir).filter(|links| links.mutual && links.is_linked());
        let records = repositories
            .into_iter()
            .flat_map(|common| links::registrations(common));
        // A moved or copied workspace has records that name the old place.
        let stale = records.filter(|record| {
            links::back_link(record).is_some_and(|place| {
                let serves_another =
                    place != dir && Links::of(&place).is_some_and(|links| links.git_dir == *record);
                place.ends_with(below_root) && !serves_another
            })
        });
        let mut records = Vec::from_iter(own.map(|links| links.git_dir).into_iter().chain(stale));
        records.sort();
        records.dedup();
        records
    }
}
