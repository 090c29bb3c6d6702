use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use hlsl_process::Process;

use super::variables::Variables;
use super::{Choice, Distributor, Error, Result, Settings, Tool};
use crate::Arguments;
use crate::cmake_cache::is_on;

pub(super) const LAUNCHER_VARIABLES: [&str; 2] =
    ["CMAKE_C_COMPILER_LAUNCHER", "CMAKE_CXX_COMPILER_LAUNCHER"];
pub(super) const NO_PRECOMPILED_HEADERS: &str = "CMAKE_DISABLE_PRECOMPILE_HEADERS";

/// The compiler cache and distributor that a build goes through. Either may be
/// absent.
#[derive(Clone, Debug, Default)]
pub struct CompilerCache {
    pub(super) tool: Option<(Tool, Utf8PathBuf)>,
    pub(super) distributor: Option<(Distributor, Utf8PathBuf)>,
    pub(super) variables: Variables,
    pub(super) disables_precompiled_headers: bool,
    own_launcher: Option<String>,
}

impl CompilerCache {
    /// Finds the programs that `settings` ask for. Starts no process.
    ///
    /// A launcher in `cmake_arguments` or `env` is the user's own, and turns
    /// all of this off. A plain `ccache` or `sccache` there only names the
    /// program to use.
    pub fn select(
        settings: &Settings,
        cmake_arguments: &Arguments,
        env: &Environment,
    ) -> Result<Self> {
        let mut named = None;
        for launcher in user_launchers(cmake_arguments, env) {
            named = plain_cache(launcher, env).filter(|_| settings.choice != Choice::None);
            if named.is_none() {
                return Ok(Self {
                    own_launcher: Some(launcher.into()),
                    ..Self::default()
                });
            }
        }
        let tool = find_tool(settings, named, env)?;
        let distributor = match (settings.distributor, &tool) {
            (Distributor::None, _) => None,
            (distributor, Some((Tool::Sccache, _))) => {
                return Err(Error::SccacheCannotDistribute { distributor });
            }
            (distributor, _) => Some((distributor, require(distributor.name(), env)?)),
        };
        Ok(Self {
            variables: Variables::new(tool.as_ref(), settings, env)?,
            disables_precompiled_headers: cmake_arguments.value(NO_PRECOMPILED_HEADERS).is_none(),
            tool,
            distributor,
            own_launcher: None,
        })
    }

    /// The cache in use.
    pub fn tool(&self) -> Option<Tool> {
        self.tool.as_ref().map(|(tool, _)| *tool)
    }

    /// Where the cache's program is.
    pub fn program(&self) -> Option<&Utf8Path> {
        self.tool.as_ref().map(|(_, program)| program.as_path())
    }

    /// The user's launcher, if this gave way to one.
    pub fn own_launcher(&self) -> Option<&str> {
        self.own_launcher.as_deref()
    }

    /// Whether a second worktree gets hits from the first when `compiler`
    /// compiles both. May ask the compiler for its version.
    pub fn shares_with(&self, compiler: &Utf8Path, env: &Environment) -> bool {
        let is_clang = || {
            let version = Process::new(env.command(compiler).arg("--version")).output();
            version.is_ok_and(|said| String::from_utf8_lossy(&said.stdout).contains("clang"))
        };
        cfg!(unix) && (self.tool()).is_some_and(|tool| tool == Tool::Ccache || is_clang())
    }
}

fn user_launchers<'a>(arguments: &'a Arguments, env: &'a Environment) -> Vec<&'a str> {
    if arguments.value("LLVM_CCACHE_BUILD").is_some_and(is_on) {
        return vec!["LLVM_CCACHE_BUILD"];
    }
    let variables = LAUNCHER_VARIABLES.iter();
    variables
        .filter_map(|variable| arguments.value(variable).or_else(|| env.get(variable)))
        .filter(|launcher| !launcher.is_empty())
        .collect()
}

fn plain_cache(launcher: &str, env: &Environment) -> Option<(Tool, Utf8PathBuf)> {
    let name = Utf8Path::new(launcher).file_name()?;
    let tool = name.trim_end_matches(".exe").parse().ok()?;
    Some((tool, env.which(launcher)?))
}

fn find_tool(
    settings: &Settings,
    named: Option<(Tool, Utf8PathBuf)>,
    env: &Environment,
) -> Result<Option<(Tool, Utf8PathBuf)>> {
    let wanted = match settings.choice {
        Choice::None => return Ok(None),
        Choice::Ccache => Tool::Ccache,
        Choice::Sccache => Tool::Sccache,
        Choice::Auto => {
            let installed = |tool: Tool| Some((tool, env.which(tool.name())?));
            let found = named
                .or_else(|| installed(Tool::Ccache))
                .or_else(|| installed(Tool::Sccache));
            if found.is_none() && settings.team_cache.is_some() {
                return Err(Error::TeamCacheWithoutTool);
            }
            return Ok(found);
        }
    };
    match named {
        Some((tool, program)) if tool == wanted => Ok(Some((tool, program))),
        _ => Ok(Some((wanted, require(wanted.name(), env)?))),
    }
}

fn require(program: &'static str, env: &Environment) -> Result<Utf8PathBuf> {
    env.which(program).ok_or(Error::NotInstalled { program })
}
