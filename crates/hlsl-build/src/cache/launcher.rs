use std::env::consts::EXE_SUFFIX;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use super::launcher_settings::{SETTINGS_SUFFIX, key};
use super::select::{LAUNCHER_VARIABLES, NO_PRECOMPILED_HEADERS};
use super::{Budget, CompilerCache, DIRECTORY, Error, Result, Tool};
use crate::{Arguments, memory};

const PROGRAM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/launcher.bin"));

const LINKER_VARIABLES: [&str; 2] = ["CMAKE_C_LINKER_LAUNCHER", "CMAKE_CXX_LINKER_LAUNCHER"];

/// What the launcher is called where it only takes a slot: for a compile, and for a link.
const FOR_COMPILE: &str = "slot";
const FOR_LINK: &str = "link-slot";

/// What one build tree runs its compiler through.
///
/// That is a program in the build directory, which needs neither this library nor
/// its environment. On Windows, worktrees share nothing through it.
#[derive(Clone, Debug)]
pub struct Launcher {
    cache: CompilerCache,
    worktree: Utf8PathBuf,
    build_dir: Utf8PathBuf,
    other: Option<(String, Utf8PathBuf)>,
    allows_precompiled_headers: bool,
    budget: Option<Budget>,
    /// How many parts of memory a link takes, if CMake is to send those here.
    link_memory: Option<u64>,
    /// Whether CMake is to send compiles here even with no cache.
    takes_every_compile: bool,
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
            allows_precompiled_headers: false,
            budget: None,
            link_memory: None,
            takes_every_compile: false,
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

    /// Leaves precompiled headers to the project, where worktrees can share in
    /// spite of them: under ccache on Unix, with no distributor.
    #[must_use]
    pub fn with_precompiled_headers(mut self) -> Self {
        self.allows_precompiled_headers = cfg!(unix)
            && self.cache.tool() == Some(Tool::Ccache)
            && self.cache.distributor.is_none();
        self
    }

    /// Holds what goes through it to `budget`, but for compiles on other machines.
    #[must_use]
    pub fn with_budget(mut self, budget: Option<Budget>) -> Self {
        self.budget = budget;
        self
    }

    /// Has links go through it too, and compiles where there is no cache. That changes
    /// their commands, so a tree that was built otherwise is left as it is.
    /// `configured` are the arguments that the tree has, and `wanted` the user's.
    #[must_use]
    pub fn for_every_job(
        mut self,
        configured: &[String],
        wanted: &Arguments,
        env: &Environment,
        is_fresh: bool,
    ) -> Self {
        let is_unbuilt = is_fresh || !self.build_dir.join(crate::inputs::NINJA_LOG).exists();
        let fits = is_unbuilt || configured.iter().any(|it| Self::is_only_for_budget(it));
        let text = |script| {
            hlsl_fs::read_text(&self.build_dir.join(script))
                .ok()
                .flatten()
        };
        let scripts = String::from_iter(wanted.scripts().filter_map(text));
        let is_set = |it: &&str| wanted.value(it).or(env.get(it)).is_some() || scripts.contains(it);
        let takes = |variables: [&str; 2]| fits && !variables.iter().any(is_set);
        self.takes_every_compile = takes(LAUNCHER_VARIABLES);
        self.link_memory = takes(LINKER_VARIABLES).then(|| memory::parts_for_link(wanted));
        self
    }

    /// Whether it is one of the arguments that this adds, which change nothing that is built.
    pub fn is_only_for_budget(argument: &str) -> bool {
        [FOR_COMPILE, FOR_LINK]
            .iter()
            .any(|it| argument.ends_with(&format!("/{DIRECTORY}/via-{it}{EXE_SUFFIX}")))
    }

    /// Whether a launcher turned precompiled headers off in a tree that was
    /// configured with these arguments. To turn them on compiles everything again.
    pub fn disabled_precompiled_headers_in(arguments: &[String]) -> bool {
        let mut pairs = arguments.windows(2);
        pairs.any(|pair| pair[0].contains(&format!("/{DIRECTORY}/")) && pair[1] == disabling())
    }

    /// The arguments that make CMake use it, to go after the user's. They
    /// depend only on the tool, the build directory and the choices above.
    pub fn cmake_arguments(&self) -> Vec<String> {
        let through = |variables: [&str; 2], name| {
            variables.map(|it| format!("-D{it}={}", hlsl_fs::with_slashes(&self.path(name))))
        };
        let links = self
            .link_memory
            .map(|_| through(LINKER_VARIABLES, FOR_LINK));
        let links = Vec::from_iter(links.into_iter().flatten());
        let Some((name, _)) = self.front() else {
            let compiles = self
                .only_takes_slots()
                .then(|| through(LAUNCHER_VARIABLES, FOR_COMPILE));
            return links
                .into_iter()
                .chain(compiles.into_iter().flatten())
                .collect();
        };
        let mut arguments = links;
        arguments.extend(through(LAUNCHER_VARIABLES, name));
        if self.cache.disables_precompiled_headers && !self.allows_precompiled_headers {
            arguments.push(disabling());
        }
        arguments
    }

    /// Does nothing: the launcher holds the variables that the cache needs.
    #[deprecated = "it is needed on no system"]
    pub fn apply(&self, _env: &mut Environment) {}

    /// Writes the program, its settings and its link, unless they are up to date.
    /// Call it before CMake and before Ninja, with the build directory locked.
    pub fn install(&self) -> Result<()> {
        if let Some(parts) = self.link_memory {
            self.install_for_slots(FOR_LINK, parts)?;
        }
        if self.only_takes_slots() {
            self.install_for_slots(FOR_COMPILE, 0)?;
        }
        let Some((name, program)) = self.front() else {
            return Ok(());
        };
        let settings = self.settings(name, program)?;
        let mode = if self.cache.variables.hold_a_password() {
            0o600
        } else {
            0o644
        };
        self.write(name, &settings, mode)?;
        if let (Some((link, target)), true) = (&self.other, cfg!(unix)) {
            point(&self.build_dir.join(link), target)?;
        }
        Ok(())
    }

    /// Whether compiles go through it with no cache behind.
    fn only_takes_slots(&self) -> bool {
        self.takes_every_compile && self.front().is_none() && self.cache.own_launcher().is_none()
    }

    fn install_for_slots(&self, name: &str, parts: u64) -> Result<()> {
        let all = (parts > 0)
            .then(memory::limit)
            .flatten()
            .map_or(0, memory::parts_in);
        let own = [
            (key::BUILD, self.build_dir.to_string()),
            (key::MEMORY, all.to_string()),
            (key::LINK_MEMORY, parts.to_string()),
        ];
        self.write(
            name,
            &encode(own.into_iter().chain(self.budget_settings()))?,
            0o644,
        )
    }

    /// The program under one name, and its settings with this `mode`.
    fn write(&self, name: &str, settings: &str, mode: u32) -> Result<()> {
        let path = self.path(name);
        put(
            format!("{path}{SETTINGS_SUFFIX}").as_ref(),
            settings.as_bytes(),
            mode,
        )?;
        Ok(put(&path, PROGRAM, 0o755)?)
    }

    fn budget_settings(&self) -> impl Iterator<Item = (&'static str, String)> {
        let settings = |it: &Budget| {
            [
                (key::SLOTS, it.dir.to_string()),
                (key::BUDGET, it.jobs.to_string()),
            ]
        };
        self.budget.iter().flat_map(settings)
    }

    /// The program that each compile starts with.
    fn front(&self) -> Option<(&'static str, &Utf8PathBuf)> {
        match (&self.cache.tool, &self.cache.distributor) {
            (Some((tool, program)), _) => Some((tool.name(), program)),
            (None, Some((distributor, program))) => Some((distributor.name(), program)),
            (None, None) => None,
        }
    }

    /// It is in every compile's command line, so a change compiles everything again.
    fn path(&self, name: &str) -> Utf8PathBuf {
        self.build_dir
            .join(DIRECTORY)
            .join(format!("via-{name}{EXE_SUFFIX}"))
    }

    fn settings(&self, name: &str, program: &Utf8Path) -> Result<String> {
        let (variables, other) = (&self.cache.variables, self.other.as_ref());
        let is_inside =
            self.build_dir.starts_with(&self.worktree) && self.build_dir != self.worktree;
        let distributor = self.cache.distributor.as_ref();
        let own = [
            (key::TOOL, Some(name)),
            (key::PROGRAM, Some(program.as_str())),
            (key::BUILD, Some(self.build_dir.as_str())),
            (key::WORKTREE, is_inside.then_some(self.worktree.as_str())),
            (key::LINK, other.map(|it| it.0.as_str())),
            (key::OTHER, other.map(|it| it.1.as_str())),
            (key::DISTRIBUTOR, distributor.map(|it| it.1.as_str())),
            (key::TEAM_SERVER, variables.sccache_server.as_deref()),
            (key::REMOTE, variables.sccache_distributes.then_some("")),
            (key::HAS_PREFIX, variables.ccache_has_prefix.then_some("")),
        ];
        let own = own
            .into_iter()
            .filter_map(|(key, value)| Some((key, value?.to_owned())));
        let lists = [
            (key::DEFAULT, &variables.defaults),
            (key::FIXED, &variables.fixed),
        ];
        let set = lists.into_iter().flat_map(|(key, list)| {
            (list.iter()).map(move |(name, value)| (key, format!("{name}={value}")))
        });
        let is_local = distributor.is_none() && !variables.sccache_distributes;
        encode(
            own.chain(set)
                .chain(self.budget_settings().filter(|_| is_local)),
        )
    }
}

fn encode<'a>(settings: impl Iterator<Item = (&'a str, String)>) -> Result<String> {
    let entry = |(key, value): (&str, String)| match value.contains('\0') {
        true => Err(Error::NulInSetting),
        false => Ok(format!("{key}\0{value}\0")),
    };
    settings.map(entry).collect()
}

fn disabling() -> String {
    format!("-D{NO_PRECOMPILED_HEADERS}=ON")
}

fn point(link: &Utf8Path, target: &Utf8Path) -> hlsl_fs::Result<()> {
    match link.read_link_utf8() {
        Ok(old) if old == target => return Ok(()),
        Ok(_) => fs_err::remove_file(link)?,
        Err(_) => {}
    }
    hlsl_fs::symlink(target, link)
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn put(path: &Utf8Path, contents: &[u8], mode: u32) -> hlsl_fs::Result<()> {
    if !std::fs::read(path).is_ok_and(|old| old == contents) {
        hlsl_fs::replace(path, contents)?;
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;

        if fs_err::metadata(path)?.permissions().mode() & 0o777 != mode {
            fs_err::set_permissions(path, PermissionsExt::from_mode(mode))?;
        }
    }
    Ok(())
}
