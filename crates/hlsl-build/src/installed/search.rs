//! Where installations may be. Everything is found through `PATH`.

use std::env::consts::EXE_SUFFIX;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

/// The root of every installation that `PATH` leads to, in its order.
pub(super) fn roots(env: &Environment) -> Vec<Utf8PathBuf> {
    let mut programs = Vec::new();
    for dir in path_directories(env) {
        // Debian and Fedora add the version to the name.
        programs.extend(entries_starting(&dir, "llvm-config"));
        // Homebrew keeps LLVM off PATH, in opt/ beside its bin/.
        let kegs = entries_starting(&dir.with_file_name("opt"), "llvm");
        programs.extend(kegs.iter().map(|keg| keg.join("bin/llvm-config")));
    }
    let mut roots = Vec::new();
    for program in programs.iter().flat_map(hlsl_fs::canonicalize) {
        let root = program.ancestors().nth(2).map(Utf8Path::to_owned);
        roots.extend(root.filter(|root| !roots.contains(root)));
    }
    roots
}

/// The real Clang behind the wrapper script that Nix puts on `PATH`. There it
/// is a package apart from LLVM.
pub(super) fn nix_clang(env: &Environment) -> Option<Utf8PathBuf> {
    let wrapper = hlsl_fs::canonicalize(env.which("clang")?).ok()?;
    let record = wrapper.ancestors().nth(2)?.join("nix-support/orig-cc");
    let package = hlsl_fs::read_text(&record).ok()??;
    program_in(&Utf8Path::new(package.trim()).join("bin"), "clang")
}

pub(super) fn program_in(dir: &Utf8Path, name: &str) -> Option<Utf8PathBuf> {
    Some(dir.join(format!("{name}{EXE_SUFFIX}"))).filter(|program| program.is_file())
}

fn path_directories(env: &Environment) -> Vec<Utf8PathBuf> {
    let dirs = std::env::split_paths(env.get_os("PATH").unwrap_or_default());
    let dirs = dirs.filter(|dir| dir.is_absolute());
    dirs.flat_map(Utf8PathBuf::from_path_buf).collect()
}

fn entries_starting(dir: &Utf8Path, start: &str) -> Vec<Utf8PathBuf> {
    let entries = dir.read_dir_utf8().into_iter().flatten().flatten();
    let mut found: Vec<_> = entries
        .filter(|entry| entry.file_name().starts_with(start))
        .map(|entry| entry.into_path())
        .collect();
    found.sort();
    found
}
