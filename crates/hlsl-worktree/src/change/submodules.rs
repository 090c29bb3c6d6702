//! A checkout's nested submodules.
//!
//! Each is made beside its place, as a repository with its own `.git`
//! directory, and renamed in when it is whole. Its objects come from the same
//! submodule of the main checkout if that has them, else from its URL.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Environment, remove_tree};
use hlsl_process::CancelToken;

use super::writer::GitWriter;
use crate::gitmodules::{self, Module};
use crate::links::{self, Links};
use crate::{Result, Worktree, exclude};

/// Marks the commits that we fetched by id, which no remote branch may reach,
/// as none of the user's work.
pub(crate) const FETCHED: &str = "refs/hd/fetched";

impl Worktree {
    /// The nested submodules, at any depth, that are not checked out. The
    /// paths are relative to the worktree. Starts no process.
    pub fn missing_submodules(&self) -> Result<Vec<Utf8PathBuf>> {
        Ok(missing(&self.path))
    }

    /// Checks out the missing submodules, and leaves the others as they are.
    /// This needs no network when the main checkout has their commits.
    pub fn fill_submodules(&self, env: &Environment) -> Result<()> {
        self.fill_submodules_until(env, &CancelToken::default())
    }

    /// As [`Self::fill_submodules`], ending a wait or a fetch once `cancel` is cancelled.
    pub fn fill_submodules_until(&self, env: &Environment, cancel: &CancelToken) -> Result<()> {
        if missing(&self.path).is_empty() {
            return Ok(());
        }
        self.require_sound()?;
        fill(&self.path, Existing::Keep, env, cancel)
    }
}

/// What becomes of a submodule that is checked out already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Existing {
    Keep,
    /// It moves to the commit that its parent records.
    Align,
}

/// Fills the submodules of any checkout, under its repository's lock.
pub(crate) fn fill(
    checkout: &Utf8Path,
    existing: Existing,
    env: &Environment,
    observer: &dyn crate::Observer,
) -> Result<()> {
    let Some(links) = Links::of(checkout).filter(|_| !gitmodules::read(checkout).is_empty()) else {
        return Ok(());
    };
    let writer = GitWriter::lock(&lock_file(&links.common_dir), env, observer)?;
    let filler = Filler {
        writer: &writer,
        existing,
        shallow: links.common_dir.join("shallow").exists(),
    };
    let main = links::main_checkout(&links.common_dir);
    filler.fill(checkout, main.as_deref().filter(|main| *main != checkout))
}

/// One lock for a repository, whose worktrees share the file `config`.
pub(crate) fn lock_file(common_dir: &Utf8Path) -> Utf8PathBuf {
    common_dir.join("hd-submodules")
}

pub(crate) fn missing(checkout: &Utf8Path) -> Vec<Utf8PathBuf> {
    let mut paths = Vec::new();
    for module in gitmodules::read(checkout) {
        let dir = checkout.join(&module.path);
        // Git makes an empty directory for each submodule that the tree has.
        if is_empty_dir(&dir) {
            paths.push(module.path);
        } else if is_filled(&dir) {
            paths.extend(missing(&dir).iter().map(|inner| module.path.join(inner)));
        }
    }
    paths
}

pub(crate) fn is_empty_dir(dir: &Utf8Path) -> bool {
    dir.read_dir().is_ok_and(|mut dir| dir.next().is_none())
}

pub(crate) fn is_filled(dir: &Utf8Path) -> bool {
    !dir.is_symlink() && dir.join(".git").exists()
}

/// Checks a submodule out again from the git directory that its parent still
/// has for it, which may hold the user's branches. False if there is none.
pub(crate) fn revive(writer: &GitWriter, parent: &Utf8Path, module: &Module) -> Result<bool> {
    let revivable = has_leftover(parent, module, writer.env)?;
    if revivable {
        let update = ["--literal-pathspecs", "submodule", "update", "--init"];
        let options = ["--checkout", "--force", "--", module.path.as_str()];
        writer.change(parent, &[update, options].concat())?;
    }
    Ok(revivable)
}

pub(crate) fn has_leftover(parent: &Utf8Path, module: &Module, env: &Environment) -> Result<bool> {
    let git_dir = Links::of(parent).map(|links| links.git_dir.join("modules").join(&module.name));
    let Some(git_dir) = git_dir.filter(|dir| dir.is_dir()) else {
        return Ok(false);
    };
    let head = [
        "--git-dir=.",
        "--work-tree=.",
        "rev-parse",
        "--verify",
        "HEAD",
    ];
    Ok(crate::git::Git::new(&git_dir, env).ask(head)?.is_some())
}

struct Filler<'a> {
    writer: &'a GitWriter<'a>,
    existing: Existing,
    shallow: bool,
}

impl Filler<'_> {
    /// `twin` is the same directory in the main checkout.
    fn fill(&self, parent: &Utf8Path, twin: Option<&Utf8Path>) -> Result<()> {
        for module in gitmodules::read(parent) {
            let dir = parent.join(&module.path);
            let twin = twin.map(|twin| twin.join(&module.path));
            let twin = twin.as_deref().filter(|twin| is_filled(twin));
            let realign = self.existing == Existing::Align && is_filled(&dir);
            if (realign || is_empty_dir(&dir))
                && let Some(commit) = self.writer.git(parent).gitlink(&module.path)?
            {
                if realign {
                    self.check_out(&dir, &commit, twin)?;
                } else if !revive(self.writer, parent, &module)? {
                    self.create(parent, &module, &commit, twin)?;
                }
            }
            if is_filled(&dir) {
                self.fill(&dir, twin)?;
            }
        }
        Ok(())
    }

    fn create(
        &self,
        parent: &Utf8Path,
        module: &Module,
        commit: &str,
        twin: Option<&Utf8Path>,
    ) -> Result<()> {
        let (writer, path) = (self.writer, module.path.as_str());
        let url = || writer.git(parent).config(&module.key("url"));
        if url()?.is_none() {
            writer.change(
                parent,
                &["--literal-pathspecs", "submodule", "init", "--", path],
            )?;
        }
        let url = url()?.unwrap_or_default();
        if let Some(links) = Links::of(parent) {
            exclude::add_patterns(&links.common_dir, &[".hd-fill/", ".hd-trash-*"])?;
        }
        let place = parent.join(path);
        let draft = place.with_file_name(".hd-fill");
        remove_tree(&draft)?;
        fs_err::create_dir(&draft)?;
        let format = match commit.len() {
            40 => "--object-format=sha1",
            _ => "--object-format=sha256",
        };
        let made = writer
            .transfer(&draft, &["init", "--quiet", format])
            .and_then(|()| writer.transfer(&draft, &["remote", "add", "--", "origin", &url]))
            .and_then(|()| self.check_out(&draft, commit, twin));
        if made.is_err() {
            remove_tree(&draft)?;
            return made;
        }
        // Elsewhere the rename replaces the empty directory in one move.
        if cfg!(windows) {
            fs_err::remove_dir(&place)?;
        }
        Ok(hlsl_fs::rename(draft, place)?)
    }

    fn check_out(&self, dir: &Utf8Path, commit: &str, twin: Option<&Utf8Path>) -> Result<()> {
        let git = self.writer.git(dir);
        if git.commit("HEAD")?.as_deref() == Some(commit) {
            return Ok(());
        }
        if git.commit(commit)?.is_none() {
            self.fetch(dir, commit, twin)?;
        }
        let checkout = ["checkout", "--quiet", "--detach", "--no-overwrite-ignore"];
        self.writer
            .change(dir, &[&checkout[..], &[commit]].concat())
    }

    fn fetch(&self, dir: &Utf8Path, commit: &str, twin: Option<&Utf8Path>) -> Result<()> {
        let writer = self.writer;
        // A depth would cut the history of a repository that has one already.
        let is_new = writer.git(dir).commit("HEAD")?.is_none();
        let depth = match is_new && self.shallow {
            true => "--depth=2",
            false => "--update-shallow",
        };
        let by_id = format!("{commit}:{FETCHED}/{commit}");
        let fetch = |file_policy: &str, options: &[&str]| {
            let policy = format!("protocol.file.allow={file_policy}");
            let fetch = ["-c", &policy, "fetch", "--no-tags", "--no-auto-gc"];
            let more = ["--no-recurse-submodules", "--no-write-fetch-head"];
            writer.transfer(dir, &[&fetch[..], &more, options].concat())
        };
        if twin.is_some_and(|twin| fetch("always", &[depth, twin.as_str(), &by_id]).is_ok()) {
            return Ok(());
        }
        // As in `git submodule`, a URL that came with the sources may lead to a
        // local repository only if the user allows that.
        let git = writer.git(dir);
        let policy = git
            .config("protocol.file.allow")?
            .or(git.config("protocol.allow")?);
        let policy = policy.filter(|policy| policy == "always");
        let policy = policy.as_deref().unwrap_or("never");
        if is_new && !self.shallow {
            fetch(policy, &["--progress", "origin"])?;
        }
        match fetch(policy, &["--progress", depth, "origin", &by_id]) {
            // Some servers give out only what their branches name.
            Err(crate::Error::Git { .. }) => fetch(policy, &["--progress", "origin"]),
            fetched => fetched,
        }
    }
}
