//! Lays out a prefix that looks like a distribution built for HLSL work.

use std::env::consts::{DLL_SUFFIX, EXE_SUFFIX};

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Environment, symlink};

use super::clang::Clang;
use super::config::FILE_NAME;
use super::error::Result;
use super::installation::Installation;

/// In a prefix: a link to the installation that it was made from.
pub(super) const ORIGIN: &str = "installation";

const CMAKE_DIR: &str = "lib/cmake/llvm";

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
    symlink(installation.root(), &prefix.join(ORIGIN))?;

    let include = config.path("LLVM_MAIN_INCLUDE_DIR");
    link_entries(&include, &prefix.join("include"), |name| {
        name == "llvm" || name == "llvm-c"
    })?;
    link_entries(&config.dir, &prefix.join(CMAKE_DIR), |name| {
        name != FILE_NAME
    })?;
    let original = config.dir.join(FILE_NAME);
    let wrapper = include_str!("LLVMConfig.cmake.in").replace("@ORIGINAL@", original.as_str());
    let wrapper = wrapper.replace("@ROOT@", installation.root().as_str());
    fs_err::write(prefix.join(CMAKE_DIR).join(FILE_NAME), wrapper)?;

    let bin = prefix.join("bin");
    fs_err::create_dir(&bin)?;
    for tool in &installation.tools {
        symlink(tool, &bin.join(tool.file_name().unwrap_or_default()))?;
    }
    // A copy, because Clang looks for its headers beside its real path. It
    // looks for its shared libraries there too.
    let clang = Utf8PathBuf::from(format!("clang{EXE_SUFFIX}"));
    fs_err::copy(&installation.clang, bin.join(&clang))?;
    symlink(&clang, &clang_dxc(prefix))?;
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
            symlink(entry.path(), &to.join(entry.file_name()))?;
        }
    }
    Ok(())
}
