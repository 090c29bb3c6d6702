//! The ways in which people keep their checkouts, and pull requests to fetch.

use camino::{Utf8Path, Utf8PathBuf};

use crate::projects::NESTED;
use crate::template::file_url;
use crate::{Repo, Sample};

/// How the repositories of a [`Sample::in_layout`] are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Submodules of depth 2, as in [`Sample::new`].
    Shallow,
    /// Plain clones with all their history.
    Full,
    /// Full clones of a fork, `origin`, which is two commits behind. Their `main`
    /// tracks, and is at, that of the remote `upstream`.
    Fork,
    /// The same at depth 1, but `main` tracks the fork, and is as far behind.
    ShallowFork,
    /// `llvm-project/{.bare,.git,main}`
    BareInside,
    /// `llvm-project.git`, and its worktree `llvm-project.main`
    BareBeside,
    /// Clones that fetch the contents of files when they need them.
    Blobless,
    /// Blobless clones, with only the directories at the top that have sources.
    Sparse,
}

impl Layout {
    /// All of them.
    pub const ALL: [Self; 8] = [
        Self::Shallow,
        Self::Full,
        Self::Fork,
        Self::ShallowFork,
        Self::BareInside,
        Self::BareBeside,
        Self::Blobless,
        Self::Sparse,
    ];

    /// The name of the remote that is [`Sample::upstream`].
    pub fn upstream_remote(self) -> &'static str {
        match self {
            Self::Fork | Self::ShallowFork => "upstream",
            _ => "origin",
        }
    }

    /// Where `main` is checked out. [`Sample::checkout`] knows no bare layout.
    pub fn checkout(self, sample: &Sample, repo: Repo) -> Utf8PathBuf {
        match self {
            Self::BareInside => sample.checkout(repo).join("main"),
            Self::BareBeside => sample.checkout(repo).with_extension("main"),
            _ => sample.checkout(repo),
        }
    }
}

impl Sample {
    /// The light form, with all four repositories kept this way. Only
    /// [`Layout::Shallow`] has a superproject, and DXC's submodule filled.
    pub fn in_layout(layout: Layout) -> Self {
        if layout == Layout::Shallow {
            return Self::new();
        }
        let sample = Self::builder().upstreams_only().build();
        for repo in Repo::ALL {
            sample.clone_as(layout, repo);
        }
        sample
    }

    /// The bare repository that is `origin` in the forked layouts.
    pub fn fork(&self, repo: Repo) -> Utf8PathBuf {
        self.dir().join("fork").join(repo.directory())
    }

    /// Clones one repository into a sample that was built `upstreams_only`.
    #[track_caller]
    pub fn clone_as(&self, layout: Layout, repo: Repo) {
        let (url, place, name) = (
            self.url(repo),
            layout.checkout(self, repo),
            repo.directory(),
        );
        let clone =
            |args: &[&str]| self.git(self.root(), [&["clone", "--template="], args].concat());
        match layout {
            Layout::Shallow => _ = clone(&["--depth=2", &url]),
            Layout::Full => _ = clone(&[&url]),
            Layout::Fork | Layout::ShallowFork => {
                let fork = self.fork(repo);
                clone(&["--bare", &url, fork.as_str()]);
                self.git(&fork, ["update-ref", "refs/heads/main", "main~2"]);
                // The sample names DXC's submodule by a relative URL.
                if repo == Repo::Dxc {
                    let [from, to] =
                        [self.upstream(repo), fork.clone()].map(|it| it.with_file_name(NESTED));
                    clone(&["--bare", from.as_str(), to.as_str()]);
                }
                if layout == Layout::Fork {
                    clone(&[&file_url(fork.as_str())]);
                    self.git(&place, ["remote", "add", "-f", "upstream", &url]);
                    self.git(&place, ["branch", "-u", "upstream/main"]);
                    self.git(&place, ["merge", "--ff-only"]);
                } else {
                    clone(&["--depth=1", &file_url(fork.as_str())]);
                    self.git(&place, ["remote", "add", "upstream", &url]);
                }
            }
            Layout::BareInside | Layout::BareBeside => {
                let is_inside = layout == Layout::BareInside;
                let bare = format!("{name}{}", if is_inside { "/.bare" } else { ".git" });
                clone(&["--bare", &url, &bare]);
                if is_inside {
                    crate::write(self.checkout(repo).join(".git"), "gitdir: ./.bare\n");
                }
                let add = ["worktree", "add", place.as_str(), "main"];
                self.git(self.root().join(bare), add);
            }
            Layout::Blobless | Layout::Sparse => {
                clone(&["--filter=blob:none", &url]);
                if layout == Layout::Sparse {
                    let dirs = self.git(&place, ["ls-tree", "-d", "--name-only", "HEAD"]);
                    let set = ["sparse-checkout", "set"].into_iter().chain(dirs.lines());
                    self.git(&place, set);
                }
            }
        }
    }

    /// Points the upstream's `refs/pull/<number>/head` at one new commit on `start`,
    /// and returns its id. `edit` is given a checkout to change. Start at `main~2` for
    /// a base that has been left behind, at `refs/pull/<number>/head` for a push, and
    /// anywhere else for a force-push.
    #[track_caller]
    pub fn pull_request(
        &self,
        repo: Repo,
        number: u32,
        start: &str,
        edit: impl FnOnce(&Utf8Path),
    ) -> String {
        let (upstream, dir) = (self.upstream(repo), self.dir().join("contributor"));
        let add = ["worktree", "add", "--detach", dir.as_str(), start];
        self.git(&upstream, add);
        edit(&dir);
        let commit = self.commit_all(&dir, &format!("Propose change {number}"));
        let head = format!("refs/pull/{number}/head");
        self.git(&upstream, ["update-ref", &head, &commit]);
        self.git(&upstream, ["worktree", "remove", "--force", dir.as_str()]);
        commit
    }
}
