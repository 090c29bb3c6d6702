use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use crate::record::{Entry, Record};
use crate::{Result, Tool, shelf};

/// The directory that holds the tools. Any number of processes may share it.
#[derive(Clone, Debug)]
pub struct Store {
    dir: Utf8PathBuf,
}

/// A tool in a [`Store`]. Its prefix never changes: another version gets another.
#[derive(Clone, Debug)]
pub struct Installed {
    tool: Tool,
    prefix: Utf8PathBuf,
    pub(crate) entry: Entry,
}

impl Store {
    /// The one in `dir`, an absolute path that need not exist.
    pub fn new(dir: &Utf8Path) -> Self {
        let dir = hlsl_fs::resolve_path(dir);
        Self { dir }
    }

    /// The one that all the user's workspaces share. `None` with no home.
    pub fn of_user(env: &Environment) -> Option<Self> {
        let dir = |variable| env.get(variable).map(Utf8Path::new);
        let usual = match cfg!(windows) {
            true => dir("LOCALAPPDATA").map(Into::into),
            false => dir("HOME").map(|home| home.join(".local/share")),
        };
        let mut bases = dir("XDG_DATA_HOME")
            .map(Into::into)
            .into_iter()
            .chain(usual);
        let base: Utf8PathBuf = bases.find(|it: &Utf8PathBuf| it.is_absolute())?;
        Some(Self::new(&base.join("hd/tools")))
    }

    /// Where it is.
    pub fn dir(&self) -> &Utf8Path {
        &self.dir
    }

    /// What it holds, in the order of [`Tool::ALL`].
    pub fn installed(&self) -> Result<Vec<Installed>> {
        let mut record = Record::read(&self.dir)?;
        let installed = |&tool: &Tool| {
            let entry = record.tools.remove(tool.name())?;
            let prefix = self.prefixes().join(&entry.prefix);
            Some(Installed {
                tool,
                prefix,
                entry,
            })
        };
        Ok(Tool::ALL.iter().filter_map(installed).collect())
    }

    /// The directory of the prefixes.
    pub fn prefixes(&self) -> Utf8PathBuf {
        self.dir.join("prefixes")
    }

    /// Shared by all who use a tool, and held alone to delete one.
    pub(crate) fn users_lock(&self) -> Utf8PathBuf {
        self.dir.join("locks/users.lock")
    }
}

impl Installed {
    /// Which tool.
    pub fn tool(&self) -> Tool {
        self.tool
    }

    /// Its conda prefix.
    pub fn prefix(&self) -> &Utf8Path {
        &self.prefix
    }

    /// The program, library or manifest that it is used by.
    pub fn file(&self) -> Utf8PathBuf {
        self.prefix.join(&self.entry.file)
    }

    /// What conda was asked for.
    pub fn packages(&self) -> &[String] {
        &self.entry.packages
    }

    /// Whether it is still there, in the versions that this release records.
    pub fn is_current(&self) -> bool {
        self.entry.packages == self.tool.packages() && self.file().exists()
    }

    /// Whether every file that it needs is still there. That is thousands of files.
    pub fn is_whole(&self) -> bool {
        #[derive(serde::Deserialize)]
        struct Package {
            files: Vec<Utf8PathBuf>,
        }
        let lists = self
            .prefix
            .join("conda-meta")
            .read_dir()
            .into_iter()
            .flatten();
        let lists = lists
            .flatten()
            .filter_map(|it| std::fs::read(it.path()).ok());
        let packages = lists.filter_map(|it| serde_json::from_slice::<Package>(&it).ok());
        let discarded = shelf::discarded(self.tool);
        let files = packages.flat_map(|it| it.files);
        files
            .filter(|file| !discarded.iter().any(|dir| file.starts_with(dir)))
            // Python makes these again.
            .filter(|file| file.extension() != Some("pyc"))
            .all(|it| self.prefix.join(it).symlink_metadata().is_ok())
    }
}
