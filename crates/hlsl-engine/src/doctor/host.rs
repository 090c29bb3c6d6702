//! A machine as the checks of WSL and macOS see it, so that a directory can stand in
//! for one.

use std::env::consts::{ARCH, OS};

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use hlsl_resolve::Resolver;
use hlsl_worktree::{Kind, Workspace, Worktree};

use super::check::Check;
use super::{dxc, macos, wsl};
use crate::context::Context;

pub(super) struct Host<'a> {
    /// What stands for `/`.
    pub root: &'a Utf8Path,
    /// As Rust spells it.
    pub os: &'a str,
    pub env: &'a Environment,
}

/// Where the user's work is.
#[derive(Default)]
pub(super) struct Work<'a> {
    pub workspace: Option<&'a Utf8Path>,
    /// A checkout of the offload suite.
    pub offload: Option<&'a Utf8Path>,
    /// The directory of the DXC that the suites would use.
    pub dxc_dir: Option<&'a Utf8Path>,
}

/// The checks of this machine's own system.
pub(super) fn checks(
    ctx: &Context,
    workspace: Option<&Workspace>,
    target: Option<&(Resolver, Worktree)>,
) -> Vec<Check> {
    let offload = workspace.and_then(|it| it.root_checkout(Kind::Offload));
    // A DXC that does not resolve is reported already.
    let dxc_dir = dxc::find(ctx, target).ok().and_then(|(dir, _)| dir);
    let (root, env) = ("/".into(), &ctx.env);
    Host { root, os: OS, env }.checks(&Work {
        workspace: workspace.map(Workspace::root),
        offload: offload.map(Worktree::path),
        dxc_dir: dxc_dir.as_deref(),
    })
}

impl Host<'_> {
    fn checks(&self, work: &Work) -> Vec<Check> {
        match self.os {
            "macos" => macos::checks(self),
            "linux" if wsl::is_wsl(self) => wsl::checks(self, work),
            _ => Vec::new(),
        }
    }

    /// Where one of its absolute paths really is.
    pub(super) fn at(&self, path: impl AsRef<str>) -> Utf8PathBuf {
        self.root.join(path.as_ref().trim_start_matches('/'))
    }

    /// The entries of a variable that is written like `PATH`.
    pub(super) fn path_list(&self, variable: &str) -> impl Iterator<Item = &str> {
        let list = self.env.get(variable).unwrap_or_default();
        list.split(':').filter(|entry| !entry.is_empty())
    }

    /// A library's file, in `hint` or where CMake's `find_library` usually looks.
    pub(super) fn find_library(&self, name: &str, hint: &str) -> Option<String> {
        let (suffixes, own_prefix) = match self.os {
            "macos" => (["dylib", "a"], Some("/opt/homebrew")),
            _ => (["so", "a"], None),
        };
        let prefixes =
            (self.path_list("CMAKE_PREFIX_PATH").chain(own_prefix)).chain(["/usr/local", "/usr"]);
        let leaves = [&format!("lib/{ARCH}-linux-gnu"), "lib64", "lib"].map(String::from);
        let usual =
            prefixes.flat_map(|prefix| leaves.iter().map(move |leaf| format!("{prefix}/{leaf}")));
        let named = self.path_list("CMAKE_LIBRARY_PATH").chain([hint]);
        (named.map(String::from).chain(usual))
            .flat_map(|dir| suffixes.map(|suffix| format!("{dir}/lib{name}.{suffix}")))
            .find(|file| self.at(file).is_file())
    }
}

#[cfg(all(test, unix))]
pub(super) mod imitation {
    use super::*;
    use crate::doctor::CheckStatus;

    /// A directory that stands for a machine.
    pub(in crate::doctor) struct Imitation {
        pub root: Utf8PathBuf,
        pub env: Environment,
        os: &'static str,
        _temp: tempfile::TempDir,
    }

    impl Imitation {
        pub(in crate::doctor) fn of(os: &'static str, files: &[&str]) -> Self {
            let temp = tempfile::tempdir().unwrap();
            let root = hlsl_fs::canonicalize(temp.path()).unwrap();
            let env = Environment::from_iter([("PATH", root.join("bin"))]);
            let imitation = Self {
                root,
                env,
                os,
                _temp: temp,
            };
            files.iter().for_each(|file| imitation.add(file));
            imitation
        }

        /// Each is a program, which `PATH` finds if it is in `bin`.
        pub(in crate::doctor) fn add(&self, file: &str) {
            hd_testkit::write_program(self.root.join(file), "");
        }

        /// A finding's status, and its message and fix as one text.
        pub(in crate::doctor) fn finding(
            &self,
            name: &str,
            work: &Work,
        ) -> Option<(CheckStatus, String)> {
            let (root, os, env) = (&*self.root, self.os, &self.env);
            let check =
                (Host { root, os, env }.checks(work).into_iter()).find(|it| it.name == name)?;
            assert_eq!(
                check.fix.is_none(),
                check.status == CheckStatus::Ok,
                "{check:?}"
            );
            Some((
                check.status,
                format!("{}; {}", check.message, check.fix.unwrap_or_default()),
            ))
        }

        #[track_caller]
        pub(in crate::doctor) fn says(
            &self,
            name: &str,
            work: &Work,
            status: CheckStatus,
            words: &str,
        ) {
            let (found, text) = self.finding(name, work).expect("no such finding");
            assert!(found == status && text.contains(words), "{found:?}: {text}");
        }
    }
}
