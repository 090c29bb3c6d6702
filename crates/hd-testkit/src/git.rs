//! The git operations that tests use to set a scene.

use std::ffi::OsStr;

use camino::{Utf8Path, Utf8PathBuf};

use crate::{Repo, Sample, write};

impl Sample {
    /// Runs git, which must succeed. Returns its output less the last newline.
    #[track_caller]
    pub fn git(
        &self,
        directory: impl AsRef<Utf8Path>,
        arguments: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> String {
        let output = self.run("git", directory).args(arguments).ok();
        output.stdout.trim_end().into()
    }

    /// Makes a worktree on a new branch where `wt switch --create` would, and
    /// like it leaves nested submodules empty.
    #[track_caller]
    pub fn add_worktree(&self, repo: Repo, branch: &str) -> Utf8PathBuf {
        let name = format!("{}.{}", repo.directory(), branch.replace('/', "-"));
        let path = self.root().join(name);
        let arguments = ["worktree", "add", "-q", "-b", branch, path.as_str()];
        self.git(self.checkout(repo), arguments);
        path
    }

    /// Writes one file of a checkout and commits it. Returns the commit's id.
    #[track_caller]
    pub fn commit(
        &self,
        checkout: impl AsRef<Utf8Path>,
        file: &str,
        contents: impl AsRef<[u8]>,
    ) -> String {
        let checkout = checkout.as_ref();
        write(checkout.join(file), contents);
        self.git(checkout, ["add", "--force", "--", file]);
        self.commit_staged(checkout, &format!("Change {file}"))
    }

    /// Commits every change in a checkout. Returns the commit's id.
    #[track_caller]
    pub fn commit_all(&self, checkout: impl AsRef<Utf8Path>, subject: &str) -> String {
        self.git(&checkout, ["add", "--all"]);
        self.commit_staged(checkout.as_ref(), subject)
    }

    /// Adds a commit to the upstream's `main`. Returns its id.
    #[track_caller]
    pub fn commit_upstream(&self, repo: Repo, file: &str, contents: impl AsRef<[u8]>) -> String {
        self.commit(self.upstream(repo), file, contents)
    }

    /// What `git status` lists, one path a line; empty when all is clean.
    #[track_caller]
    pub fn git_status(&self, checkout: impl AsRef<Utf8Path>) -> String {
        self.git(checkout, ["status", "--porcelain", "--untracked-files=all"])
    }

    #[track_caller]
    fn commit_staged(&self, checkout: &Utf8Path, subject: &str) -> String {
        self.git(checkout, ["commit", "-q", "--allow-empty", "-m", subject]);
        self.git(checkout, ["rev-parse", "HEAD"])
    }
}
