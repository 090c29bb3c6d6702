//! The programs that go into an archive, with what they need beside them.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_process::Process;

use super::archive::Archive;
use crate::Result;
use crate::context::Context;

/// Libraries here belong to the system, and would not suit another.
const SYSTEM_DIRS: [&str; 5] = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/nix/store"];

/// The suite's own WARP and Direct3D runtime. Without them beside it, `offloader` would
/// take the system's, or not start.
const DIRECT3D_FILES: [&str; 3] = [
    "d3d10warp.dll",
    "D3D12/D3D12Core.dll",
    "D3D12/d3d12SDKLayers.dll",
];

pub(super) fn add(
    ctx: &Context,
    name: &str,
    program: &Utf8Path,
    archive: &mut Archive,
) -> Result<()> {
    let real = hlsl_fs::resolve_path(program);
    if !real.is_file() {
        ctx.warn(format!("{program} was not found, so the archive lacks it"));
        return Ok(());
    }
    archive.add_file(format!("tools/bin/{name}{EXE_SUFFIX}"), real.clone());
    let lib = real.parent().unwrap_or(&real).with_file_name("lib");
    let mut libraries = libraries(ctx, &real);
    if real.file_stem().is_some_and(|it| it.starts_with("dx")) {
        // It loads these itself.
        let names = ["dxcompiler", "dxil"].map(|it| format!("{DLL_PREFIX}{it}{DLL_SUFFIX}"));
        libraries.extend(
            names
                .iter()
                .flat_map(|it| [lib.join(it), real.with_file_name(it)]),
        );
    }
    for library in libraries.into_iter().filter(|it| it.is_file()) {
        let dir = if cfg!(windows) { "bin" } else { "lib" };
        archive.add_file(
            format!("tools/{dir}/{}", library.file_name().unwrap_or_default()),
            library,
        );
    }
    if name == "offloader" {
        for inside in DIRECT3D_FILES {
            let file = real.with_file_name(inside);
            if file.is_file() {
                archive.add_file(format!("tools/bin/{inside}"), file);
            }
        }
    }
    if name.starts_with("clang") {
        let entries = walkdir::WalkDir::new(lib.join("clang")).follow_links(true);
        let files = entries
            .into_iter()
            .flatten()
            .filter(|it| it.file_type().is_file());
        for file in files.filter_map(|it| Utf8PathBuf::try_from(it.into_path()).ok()) {
            let inside = Vec::from_iter(file.strip_prefix(&lib).unwrap_or(&file));
            if inside.iter().any(|it| it.starts_with("hlsl")) {
                archive.add_file(format!("tools/lib/{}", inside.join("/")), file.clone());
            }
        }
    }
    Ok(())
}

/// The shared libraries that it is linked to, where there is an `ldd` to say. Those
/// of the system are left out, but for LLVM's, which few machines have in this version.
fn libraries(ctx: &Context, program: &Utf8Path) -> Vec<Utf8PathBuf> {
    let listed = Process::new(ctx.env.command("ldd").arg(program)).output();
    let listed = listed.map(|it| it.stdout).unwrap_or_default();
    let text = String::from_utf8_lossy(&listed);
    let paths = text
        .lines()
        .filter_map(|it| it.split_once(" => ")?.1.rsplit_once(" (0x"));
    let is_wanted = |path: &Utf8PathBuf| {
        let name = path.file_name().unwrap_or_default();
        let real = hlsl_fs::resolve_path(path);
        ["libLLVM", "libclang"]
            .iter()
            .any(|it| name.starts_with(it))
            || !SYSTEM_DIRS.iter().any(|it| real.starts_with(it))
    };
    paths.map(|it| it.0.into()).filter(is_wanted).collect()
}
