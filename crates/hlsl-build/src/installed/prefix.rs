//! Lays out a prefix that looks like a distribution built for HLSL work.

use std::env::consts::{DLL_SUFFIX, EXE_SUFFIX};

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Environment, mirror};

use super::clang::Clang;
use super::config::FILE_NAME;
use super::error::Result;
use super::installation::Installation;

/// In a prefix: a link to the installation that it was made from; on Windows, its path.
const ORIGIN: &str = "installation";

const CMAKE_DIR: &str = "lib/cmake/llvm";

pub(super) fn origin(prefix: &Utf8Path) -> std::io::Result<Utf8PathBuf> {
    match cfg!(unix) {
        true => prefix.join(ORIGIN).read_link_utf8(),
        false => std::fs::read_to_string(prefix.join(ORIGIN)).map(Into::into),
    }
}

/// Whether `prefix` has what a build asks of it first.
pub(super) fn is_complete(prefix: &Utf8Path) -> bool {
    prefix.join(CMAKE_DIR).join(FILE_NAME).is_file() && clang_dxc(prefix).is_file()
}

/// Fills the empty directory `prefix`. Nothing in it names its own path, so it
/// can be renamed afterwards.
pub(super) fn assemble(
    installation: &Installation,
    sources: &Utf8Path,
    prefix: &Utf8Path,
    env: &Environment,
) -> Result<()> {
    let config = &installation.config;
    match cfg!(unix) {
        true => mirror(installation.root(), &prefix.join(ORIGIN))?,
        false => fs_err::write(prefix.join(ORIGIN), installation.root().as_str())?,
    }

    let include = config.path("LLVM_MAIN_INCLUDE_DIR");
    link_entries(&include, &prefix.join("include"), |name| {
        name == "llvm" || name == "llvm-c"
    })?;
    link_entries(&config.dir, &prefix.join(CMAKE_DIR), |name| {
        name != FILE_NAME
    })?;
    let original = config.dir.join(FILE_NAME);
    let wrapper = include_str!("LLVMConfig.cmake.in")
        .replace("@ORIGINAL@", &hlsl_fs::with_slashes(&original));
    let wrapper = wrapper.replace("@ROOT@", &hlsl_fs::with_slashes(installation.root()));
    fs_err::write(prefix.join(CMAKE_DIR).join(FILE_NAME), wrapper)?;

    let bin = prefix.join("bin");
    fs_err::create_dir(&bin)?;
    for tool in &installation.tools {
        mirror(tool, &bin.join(tool.file_name().unwrap_or_default()))?;
    }
    // A copy, because Clang looks for its headers beside its real path. It
    // looks for its shared libraries there too.
    let clang = Utf8PathBuf::from(format!("clang{EXE_SUFFIX}"));
    fs_err::copy(&installation.clang, bin.join(&clang))?;
    mirror(&clang, &clang_dxc(prefix))?;
    let libraries = config.path("LLVM_LIBRARY_DIR");
    let lib = prefix.join(libraries.file_name().unwrap_or("lib"));
    link_entries(&libraries, &lib, |name| name.contains(DLL_SUFFIX))?;

    let copy = Clang {
        installation,
        prefix,
        env,
    };
    copy.install_headers(&sources.join("clang/lib/Headers"))
}

fn clang_dxc(prefix: &Utf8Path) -> Utf8PathBuf {
    prefix.join(format!("bin/clang-dxc{EXE_SUFFIX}"))
}

fn link_entries(from: &Utf8Path, to: &Utf8Path, wanted: impl Fn(&str) -> bool) -> Result<()> {
    fs_err::create_dir_all(to)?;
    for entry in from.read_dir_utf8()?.flatten() {
        if wanted(entry.file_name()) {
            mirror(entry.path(), &to.join(entry.file_name()))?;
        }
    }
    Ok(())
}
