//! Puts the tools into an environment, below whatever the user has chosen.

use std::env::{join_paths, split_paths};
use std::io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Access, Environment, Lock};
use hlsl_process::CancelToken;

use crate::{Error, Installed, Result, Store, Tool};

/// Where a program that is not linked to the Vulkan loader looks for it.
const LIBRARY_PATH: &str = if cfg!(windows) {
    "PATH"
} else if cfg!(target_os = "macos") {
    "DYLD_FALLBACK_LIBRARY_PATH"
} else {
    "LD_LIBRARY_PATH"
};
const DRIVERS: &str = "VK_ADD_DRIVER_FILES";
const PYTHON_ROOT: &str = "Python3_ROOT_DIR";

/// The tools that an environment has been given.
#[derive(Clone, Debug, Default)]
pub struct Offer {
    tools: Vec<Installed>,
    store: Option<Store>,
}

impl Store {
    /// Makes the programs that `env` starts find the installed tools. One gives way to what a
    /// variable such as `CC` names, and to any program or driver but those that it was
    /// installed in place of.
    pub fn offer(&self, env: &mut Environment) -> Result<Offer> {
        // A command that another has started must come to the same answer.
        self.withdraw(env);
        // A sandbox may hide the directory from one who has never bootstrapped.
        if !self.dir().is_dir() {
            return Ok(Offer::default());
        }
        let mut tools = self.installed()?;
        // A tree keeps the compiler that it has, even one that is not offered now.
        let store = (!tools.is_empty()).then(|| self.clone());
        tools.retain(|it| it.file().exists() && !gives_way(it, env));
        tools.iter().for_each(|it| add(it, env));
        Ok(Offer { tools, store })
    }

    /// Takes out of `env` all that [`Self::offer`] has put in.
    pub fn withdraw(&self, env: &mut Environment) {
        let paths = ["PATH", LIBRARY_PATH, "CMAKE_PREFIX_PATH", DRIVERS];
        for variable in paths.into_iter().chain([PYTHON_ROOT, "CC", "CXX"]) {
            self.withdraw_from(variable, env);
        }
        let ours = self.prefixes();
        if let Some(flags) = env.get("LDFLAGS").filter(|it| it.contains(ours.as_str())) {
            let others = flags.split(' ').filter(|it| !it.contains(ours.as_str()));
            set_or_remove(env, "LDFLAGS", Vec::from_iter(others).join(" "));
        }
    }

    fn withdraw_from(&self, variable: &str, env: &mut Environment) {
        let ours = self.prefixes();
        if let Some(list) = env.get(variable).filter(|it| it.contains(ours.as_str())) {
            let others = split_paths(list).filter(|it| !it.starts_with(&ours));
            set_or_remove(env, variable, join_paths(others).unwrap_or_default());
        }
    }
}

impl Offer {
    /// The tools.
    pub fn tools(&self) -> &[Installed] {
        &self.tools
    }

    /// One of them.
    pub fn get(&self, tool: Tool) -> Option<&Installed> {
        self.tools.iter().find(|it| it.tool() == tool)
    }

    /// Whether a file is part of one of them.
    pub fn has(&self, path: &Utf8Path) -> bool {
        self.tools.iter().any(|it| path.starts_with(it.prefix()))
    }

    /// Keeps lavapipe from a program that is to see the system's own drivers. It is in
    /// `env` only so that it can be found and chosen.
    pub fn withdraw_driver(&self, env: &mut Environment) {
        (self.store.iter()).for_each(|store| store.withdraw_from(DRIVERS, env));
    }

    /// Keeps the tools from being removed while the result lives. `holder` and `on_wait`
    /// are as for [`Lock::acquire`].
    pub fn hold(
        &self,
        holder: &str,
        on_wait: impl FnOnce(&[String]),
        cancel: &CancelToken,
    ) -> Result<Option<Lock>> {
        let Some(store) = &self.store else {
            return Ok(None);
        };
        let (file, is_cancelled) = (store.users_lock(), || cancel.is_cancelled());
        let lock = match Lock::wait(&file, Access::Shared, holder, on_wait, is_cancelled) {
            // Such as a sandbox's view of the home directory.
            Err(hlsl_fs::Error::Io(error))
                if matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem) =>
            {
                None
            }
            lock => Some(lock?),
        };
        match self.tools.iter().find(|it| !it.file().exists()) {
            Some(gone) => Err(Error::Removed(gone.tool())),
            None => Ok(lock),
        }
    }
}

fn gives_way(installed: &Installed, env: &Environment) -> bool {
    let choices: &[_] = match installed.tool() {
        Tool::Compiler => &["CC", "CXX", "CMAKE_TOOLCHAIN_FILE"],
        Tool::Python => &[PYTHON_ROOT],
        Tool::Vulkan => &["VULKAN_SDK"],
        _ => &[],
    };
    // Where /bin is a link to /usr/bin, shells differ in which comes first.
    let place = |it: &Utf8Path| it.parent().map(hlsl_fs::resolve_path);
    let is_displaced = |rival: &Utf8PathBuf| {
        let mut displaced = installed.entry.displaces.iter();
        displaced.any(|it| it == rival || place(it) == place(rival))
    };
    choices.iter().any(|it| env.get(it).is_some())
        || is_in_users_prefix(installed.tool(), env)
        || !installed.tool().rivals_in(env).iter().all(is_displaced)
}

/// CMake would link that one, and ours would then be loaded in its place.
fn is_in_users_prefix(tool: Tool, env: &Environment) -> bool {
    let header = match tool {
        Tool::Vulkan => "include/vulkan/vulkan.h",
        Tool::Zlib => "include/zlib.h",
        _ => return false,
    };
    let mut prefixes = env
        .get_os("CMAKE_PREFIX_PATH")
        .into_iter()
        .flat_map(split_paths);
    prefixes.any(|it| it.join(header).is_file())
}

fn add(installed: &Installed, env: &mut Environment) {
    let file = installed.file();
    let dir = file.parent().unwrap_or(installed.prefix());
    let root = dir.parent().unwrap_or(dir);
    match installed.tool() {
        Tool::Compiler => {
            env.set("CC", dir.join("clang"));
            env.set("CXX", &file);
        }
        Tool::Lavapipe => append(env, DRIVERS, &file),
        Tool::Llvm => append(env, "PATH", dir),
        Tool::Zlib | Tool::Vulkan => {
            let libraries = root.join(if cfg!(windows) { "bin" } else { "lib" });
            append(env, "CMAKE_PREFIX_PATH", root);
            add_link_flag(env, &format!("-Wl,-rpath,{libraries}"));
            if installed.tool() == Tool::Vulkan {
                append(env, LIBRARY_PATH, &libraries);
            }
        }
        tool => {
            let rest = env.get_os("PATH").into_iter().flat_map(split_paths);
            if let Ok(path) = join_paths(std::iter::once(dir.into()).chain(rest)) {
                env.set("PATH", path);
            }
            match tool {
                // CMake would take an active virtual environment's before the one on `PATH`.
                Tool::Python => env.set(PYTHON_ROOT, if cfg!(windows) { dir } else { root }),
                Tool::Lld => add_link_flag(env, &format!("-B{dir}")),
                _ => {}
            }
        }
    }
}

/// CMake keeps these, so that a bare `ninja` needs none of the variables.
fn add_link_flag(env: &mut Environment, flag: &str) {
    if cfg!(unix) {
        let flags = Vec::from_iter(env.get("LDFLAGS").into_iter().chain([flag])).join(" ");
        env.set("LDFLAGS", flags);
    }
}

fn append(env: &mut Environment, variable: &str, path: &Utf8Path) {
    let list = env.get_os(variable).filter(|it| !it.is_empty());
    if let Ok(list) = join_paths(list.into_iter().flat_map(split_paths).chain([path.into()])) {
        env.set(variable, list);
    }
}

fn set_or_remove(env: &mut Environment, variable: &str, value: impl AsRef<std::ffi::OsStr>) {
    match value.as_ref().is_empty() {
        true => env.remove(variable),
        false => env.set(variable, value),
    }
}
