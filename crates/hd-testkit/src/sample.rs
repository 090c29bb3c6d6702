//! A sample workspace and the directories around it.

use std::ffi::OsStr;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use tempfile::TempDir;

use crate::{Repo, Run, copy_tree, machine, template, write};

/// A workspace of miniature repositories, their upstreams and a private home.
/// It is deleted when dropped, unless it was made [`Builder::at`] a place.
#[derive(Debug)]
pub struct Sample {
    dir: Utf8PathBuf,
    root: Utf8PathBuf,
    environment: Environment,
    _temporary: Option<TempDir>,
}

/// Chooses what a [`Sample`] is like.
#[derive(Debug, Default)]
#[must_use]
pub struct Builder {
    full: bool,
    upstreams_only: bool,
    name: Option<String>,
    place: Option<Utf8PathBuf>,
}

impl Builder {
    /// Compiles shaders with the real Clang and runs them on Vulkan.
    pub fn full(mut self) -> Self {
        self.full = true;
        self
    }

    /// Leaves [`Sample::root`] an empty directory.
    pub fn upstreams_only(mut self) -> Self {
        self.upstreams_only = true;
        self
    }

    /// Names the workspace's directory, which is otherwise `workspace`.
    pub fn named(mut self, name: &str) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Uses this as [`Sample::dir`], and keeps it afterwards.
    pub fn at(mut self, dir: impl Into<Utf8PathBuf>) -> Self {
        self.place = Some(dir.into());
        self
    }

    /// Makes the sample.
    pub fn build(self) -> Sample {
        let (dir, temporary) = match self.place {
            Some(place) => (place.into_std_path_buf(), None),
            None => {
                let temporary = TempDir::with_prefix("hd-sample-").unwrap();
                (temporary.path().into(), Some(temporary))
            }
        };
        fs_err::create_dir_all(&dir).unwrap();
        let dir = hlsl_fs::canonicalize(dir).unwrap();
        let sample = Sample::empty(dir, self.name.as_deref().unwrap_or("workspace"), temporary);
        let template = template::get(self.full);
        copy_tree(template.join("upstream"), sample.dir.join("upstream"));
        if !self.upstreams_only {
            copy_tree(template.join("workspace"), &sample.root);
            template::adopt(&sample, &template);
        }
        sample
    }
}

impl Default for Sample {
    fn default() -> Self {
        Self::new()
    }
}

impl Sample {
    /// The light form, in a temporary directory.
    pub fn new() -> Self {
        Self::builder().build()
    }

    /// Starts choosing another kind of sample.
    pub fn builder() -> Builder {
        Builder::default()
    }

    pub(crate) fn empty(dir: Utf8PathBuf, name: &str, temporary: Option<TempDir>) -> Self {
        let root = dir.join(name);
        fs_err::create_dir_all(&root).unwrap();
        Self {
            environment: machine::hermetic_environment(&dir),
            dir,
            root,
            _temporary: temporary,
        }
    }

    /// The directory around the workspace, free for a test's own files.
    pub fn dir(&self) -> &Utf8Path {
        &self.dir
    }

    /// The workspace: a superproject.
    pub fn root(&self) -> &Utf8Path {
        &self.root
    }

    /// The private `HOME`.
    pub fn home(&self) -> Utf8PathBuf {
        self.dir.join("home")
    }

    /// An empty directory at the front of `PATH`.
    pub fn bin(&self) -> Utf8PathBuf {
        self.dir.join("bin")
    }

    /// The checkout in the workspace root, on `main`.
    pub fn checkout(&self, repo: Repo) -> Utf8PathBuf {
        self.root.join(repo.directory())
    }

    /// The upstream repository, which has a work tree on `main`.
    pub fn upstream(&self, repo: Repo) -> Utf8PathBuf {
        self.dir.join("upstream").join(repo.directory())
    }

    /// The upstream's `file://` URL.
    pub fn url(&self, repo: Repo) -> String {
        template::file_url(self.upstream(repo).as_str())
    }

    /// Writes the user's `hd/config.toml` with the URLs of the upstreams.
    pub fn configure_urls(&self) {
        let table = |repo: Repo| format!("[repos.{}]\nurl = {:?}\n", repo.name(), self.url(repo));
        let settings = Repo::ALL.map(table).join("\n");
        write(self.home().join(".config/hd/config.toml"), settings);
    }

    /// Puts a current `spirv-val` and `spirv-dis` on `PATH`.
    pub fn add_spirv_tools(&self) {
        for name in ["spirv-val", "spirv-dis"] {
            let program = crate::tool(&format!("spirv/bin/{name}"));
            hlsl_fs::symlink(&program, &self.bin().join(name)).unwrap();
        }
    }

    /// The variables that everything run in the sample gets.
    pub fn env(&self) -> &Environment {
        &self.environment
    }

    /// The same, to change.
    pub fn env_mut(&mut self) -> &mut Environment {
        &mut self.environment
    }

    /// Prepares a program to run in `directory` with the sample's variables.
    pub fn run(&self, program: impl AsRef<OsStr>, directory: impl AsRef<Utf8Path>) -> Run {
        Run::new(&self.environment, program.as_ref(), directory.as_ref())
    }
}
