//! What builds are shown of a prefix. It also holds all that its tool depends on, and
//! with its `bin` on `PATH` CMake would find those libraries. So they get a directory of
//! links, the shelf.

use camino::{Utf8Path, Utf8PathBuf};

use crate::{Error, Result, Tool};

const SHELF: &str = "offered";

/// Each directory of the prefix, and how the names start that are shown of it.
fn shown(tool: Tool) -> &'static [(&'static str, &'static str)] {
    match tool {
        Tool::Cmake => &[("bin", "cmake"), ("bin", "ctest")],
        Tool::Ninja => &[("bin", "ninja")],
        Tool::Python => &[("bin", "python3")],
        Tool::Lld => &[("bin", "ld.lld")],
        Tool::Ccache => &[("bin", "ccache")],
        Tool::SpirvTools => &[("bin", "spirv-")],
        Tool::Llvm => &[("bin", "llvm-config")],
        Tool::Zlib => &[
            ("include", "zlib.h"),
            ("include", "zconf.h"),
            ("lib", "libz."),
        ],
        Tool::Vulkan => &[
            ("include", "vulkan"),
            ("include", "vk_video"),
            ("lib", "libvulkan."),
        ],
        Tool::Compiler | Tool::Lavapipe => &[],
    }
}

/// The file that the tool is used by, below the prefix.
fn main_file(tool: Tool, prefix: &Utf8Path) -> Result<Utf8PathBuf> {
    let path = match (tool, cfg!(windows)) {
        (Tool::Lavapipe, _) => return lavapipe_manifest(prefix),
        // Clang finds its linker, archiver and C library beside its own path.
        (Tool::Compiler, _) => "bin/clang++".into(),
        (Tool::Zlib, false) => format!("{SHELF}/include/zlib.h"),
        (Tool::Vulkan, false) => format!("{SHELF}/include/vulkan"),
        (Tool::Llvm, false) => format!("{SHELF}/bin/llvm-config"),
        (_, false) => format!("{SHELF}/bin/{}", tool.rivals()[0]),
        // Windows has no links, and a program needs the libraries that stand beside it.
        (Tool::Python, true) => "python.exe".into(),
        (Tool::Zlib, true) => "Library/include/zlib.h".into(),
        (Tool::Vulkan, true) => "Library/include/vulkan".into(),
        (Tool::Llvm, true) => "Library/bin/llvm-config.exe".into(),
        (_, true) => format!("Library/bin/{}.exe", tool.rivals()[0]),
    };
    match prefix.join(&path).exists() {
        true => Ok(path.into()),
        false => Err(Error::Incomplete(
            tool,
            path.replace(&format!("{SHELF}/"), ""),
        )),
    }
}

/// Its name has the processor's in it.
fn lavapipe_manifest(prefix: &Utf8Path) -> Result<Utf8PathBuf> {
    let places = [
        "share/vulkan/icd.d",
        "Library/share/vulkan/icd.d",
        "Library/bin",
    ];
    let found = places.into_iter().find_map(|place| {
        let name = names(prefix, place, "lvp_icd").next()?;
        Some(Utf8Path::new(place).join(name))
    });
    found.ok_or(Error::Incomplete(Tool::Lavapipe, "lvp_icd.json".into()))
}

/// The directories that are deleted from a new prefix. CMake searches its own prefix
/// whatever `PATH` is, and would find curl's and zstd's.
pub(crate) fn discarded(tool: Tool) -> &'static [&'static str] {
    match (tool, cfg!(windows)) {
        (Tool::Cmake, false) => &["include", "lib/cmake", "lib/pkgconfig"],
        (Tool::Cmake, true) => &[
            "Library/include",
            "Library/lib/cmake",
            "Library/lib/pkgconfig",
        ],
        _ => &[],
    }
}

/// Makes a new prefix ready, and gives the file below it that the tool is used by.
pub(crate) fn stock(tool: Tool, prefix: &Utf8Path) -> Result<Utf8PathBuf> {
    for dir in discarded(tool) {
        hlsl_fs::remove_tree(&prefix.join(dir))?;
    }
    for (dir, start) in shown(tool).iter().filter(|_| cfg!(unix)) {
        let shelf = prefix.join(SHELF).join(dir);
        fs_err::create_dir_all(&shelf)?;
        for name in names(prefix, dir, start) {
            let target = Utf8Path::new("../..").join(dir).join(&name);
            hlsl_fs::symlink(&target, &shelf.join(name))?;
        }
    }
    main_file(tool, prefix)
}

fn names(prefix: &Utf8Path, dir: &str, start: &'static str) -> impl Iterator<Item = String> {
    let entries = prefix.join(dir).read_dir_utf8().into_iter().flatten();
    let names = entries.flatten().map(|it| it.file_name().to_owned());
    names.filter(move |name| name.starts_with(start))
}
