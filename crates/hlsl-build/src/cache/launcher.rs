use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use super::select::{LAUNCHER_VARIABLES, NO_PRECOMPILED_HEADERS};
use super::{CompilerCache, DIRECTORY, Error, Result};

const SCRIPT: &str = include_str!("launcher.sh");

/// What one build tree runs its compiler through.
///
/// On Unix that is a script in the build directory, which needs neither this
/// library nor its environment. On Windows it is the cache's own program, and
/// worktrees share nothing.
#[derive(Clone, Debug)]
pub struct Launcher {
    cache: CompilerCache,
    worktree: Utf8PathBuf,
    build_dir: Utf8PathBuf,
    other: Option<(String, Utf8PathBuf)>,
}

impl CompilerCache {
    /// The launcher of a build tree. CMake must be given these same real paths.
    /// Only a build directory inside its worktree shares with other worktrees.
    pub fn launcher(&self, worktree: &Utf8Path, build_dir: &Utf8Path) -> Launcher {
        Launcher {
            cache: self.clone(),
            worktree: hlsl_fs::resolve_path(worktree),
            build_dir: hlsl_fs::resolve_path(build_dir),
            other: None,
        }
    }
}

impl Launcher {
    /// Declares a second worktree that the tree takes sources or headers from.
    /// The compiler reaches it through a link called `name`, so that its path
    /// stays out of the cache key too.
    #[must_use]
    pub fn with_other_worktree(mut self, name: &str, path: &Utf8Path) -> Self {
        let link = format!("{DIRECTORY}/{name}");
        self.other = Some((link, hlsl_fs::resolve_path(path)));
        self
    }

    /// The arguments that make CMake use it, to go after the user's. They
    /// depend only on the tool and the build directory.
    pub fn cmake_arguments(&self) -> Vec<String> {
        let Some((name, program)) = self.front() else {
            return Vec::new();
        };
        let launcher = if cfg!(unix) {
            &self.script_path(name)
        } else {
            program
        };
        let mut arguments = LAUNCHER_VARIABLES
            .map(|variable| format!("-D{variable}={launcher}"))
            .to_vec();
        if self.cache.disables_precompiled_headers {
            arguments.push(format!("-D{NO_PRECOMPILED_HEADERS}=ON"));
        }
        arguments
    }

    /// Sets the variables that Ninja needs where there is no script to hold them.
    pub fn apply(&self, env: &mut Environment) {
        if !cfg!(unix) {
            self.cache.variables.apply(env);
            if let Some((_, distributor)) = &self.cache.distributor {
                env.set("CCACHE_PREFIX", distributor);
            }
        }
    }

    /// Writes the script and its link, unless they are up to date. Call it
    /// before CMake and before Ninja, with the build directory locked.
    pub fn install(&self) -> Result<()> {
        let Some((name, program)) = self.front().filter(|_| cfg!(unix)) else {
            return Ok(());
        };
        let path = self.script_path(name);
        let script = self.script(name, program)?;
        if !std::fs::read(&path).is_ok_and(|old| old == script.as_bytes()) {
            hlsl_fs::replace(&path, &script)?;
        }
        #[cfg(unix)]
        make_executable(&path, self.cache.variables.hold_a_password())?;
        if let Some((link, target)) = &self.other {
            point(&self.build_dir.join(link), target)?;
        }
        Ok(())
    }

    /// The program that each compile starts with.
    fn front(&self) -> Option<(&'static str, &Utf8PathBuf)> {
        match (&self.cache.tool, &self.cache.distributor) {
            (Some((tool, program)), _) => Some((tool.name(), program)),
            (None, Some((distributor, program))) => Some((distributor.name(), program)),
            (None, None) => None,
        }
    }

    fn script_path(&self, name: &str) -> Utf8PathBuf {
        self.build_dir.join(DIRECTORY).join(format!("via-{name}"))
    }

    fn script(&self, name: &str, program: &Utf8Path) -> Result<String> {
        let variables = &self.cache.variables;
        let mut own = vec![
            ("tool", name.into()),
            ("program", program.to_string()),
            ("build", self.build_dir.to_string()),
        ];
        let below = self.build_dir.strip_prefix(&self.worktree);
        if let depth @ 1.. = below.map_or(0, |below| below.components().count()) {
            own.push(("worktree", self.worktree.to_string()));
            own.push(("up", "../".repeat(depth)));
        }
        if let Some((link, other)) = &self.other {
            own.extend([("other", other.to_string()), ("link", link.clone())]);
        }
        if let Some((_, distributor)) = &self.cache.distributor {
            own.push(("distributor", distributor.to_string()));
        }
        if let Some(url) = &variables.sccache_remote {
            own.push(("team_cache", url.clone()));
        }
        if variables.sccache_distributes {
            own.push(("remote", "yes".into()));
        }

        let mut settings = String::new();
        for (name, value) in &own {
            settings += &format!("\n{name}={}", quote(value)?);
        }
        for (name, value) in &variables.defaults {
            settings += &format!("\n[ -n \"${name}\" ] || export {name}={}", quote(value)?);
        }
        for (name, value) in &variables.fixed {
            settings += &format!("\nexport {name}={}", quote(value)?);
        }
        Ok(SCRIPT.replacen("#settings", &settings, 1))
    }
}

fn quote(value: &str) -> Result<std::borrow::Cow<'_, str>> {
    shlex::try_quote(value).map_err(|_| Error::NulInSetting)
}

fn point(link: &Utf8Path, target: &Utf8Path) -> hlsl_fs::Result<()> {
    match link.read_link_utf8() {
        Ok(old) if old == target => return Ok(()),
        Ok(_) => fs_err::remove_file(link)?,
        Err(_) => {}
    }
    hlsl_fs::symlink(target, link)
}

#[cfg(unix)]
fn make_executable(script: &Utf8Path, private: bool) -> hlsl_fs::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let mode = if private { 0o700 } else { 0o755 };
    if fs_err::metadata(script)?.permissions().mode() & 0o777 != mode {
        fs_err::set_permissions(script, PermissionsExt::from_mode(mode))?;
    }
    Ok(())
}
