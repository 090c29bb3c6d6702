use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::process::Command;

use camino::Utf8PathBuf;

/// Variables that would point every `git` we start at one repository. Hooks
/// and `git bisect run` export them.
const REPOSITORY_VARIABLES: [&str; 8] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_SHALLOW_FILE",
];

/// Environment variables as a value: what a library reads, and all that the
/// programs it starts receive.
#[derive(Clone, Default)]
pub struct Environment {
    variables: BTreeMap<OsString, OsString>,
}

/// Shows only the names, since a value may be a token.
impl std::fmt::Debug for Environment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.variables.keys()).finish()
    }
}

impl Environment {
    /// The variables of this process.
    pub fn from_env() -> Self {
        std::env::vars_os().collect()
    }

    /// A variable's value, or `None` when it is unset, empty or not UTF-8.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.get_os(name)?.to_str().filter(|text| !text.is_empty())
    }

    /// A variable's exact value, an empty one included.
    pub fn get_os(&self, name: &str) -> Option<&OsStr> {
        self.variables.get(&key(name)).map(OsString::as_os_str)
    }

    /// Sets a variable.
    pub fn set(&mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) {
        self.variables.insert(key(name), value.as_ref().into());
    }

    /// Unsets a variable.
    pub fn remove(&mut self, name: &str) {
        self.variables.remove(&key(name));
    }

    /// Finds a program on this environment's `PATH`.
    pub fn which(&self, program: &str) -> Option<Utf8PathBuf> {
        let mut found = which::which_in_global(program, self.get_os("PATH")).ok()?;
        found.find_map(|path| path.try_into().ok())
    }

    /// A command that sees exactly these variables, less an inherited
    /// `GIT_DIR` and its kin.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.variables);
        for name in REPOSITORY_VARIABLES {
            command.env_remove(name);
        }
        command
    }
}

impl<K: AsRef<OsStr>, V: AsRef<OsStr>> FromIterator<(K, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        let mut environment = Self::default();
        for (name, value) in pairs {
            environment.set(name, value);
        }
        environment
    }
}

/// Windows compares variable names without regard to case.
fn key(name: impl AsRef<OsStr>) -> OsString {
    if cfg!(windows) {
        name.as_ref().to_ascii_uppercase()
    } else {
        name.as_ref().into()
    }
}
