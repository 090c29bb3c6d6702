//! Free disk, and which program `hd` is.

use bytesize::ByteSize;
use camino::Utf8Path;
use hlsl_build::tools::{Program, free_space};
use hlsl_fs::Environment;

use super::check::Check;
use crate::Shell;

/// Under this, no build can finish.
const FULL: ByteSize = ByteSize::mib(100);
const LOW: ByteSize = ByteSize::gib(20);

pub(crate) fn disk(dir: &Utf8Path) -> Check {
    let free = match free_space(dir) {
        Ok(free) => ByteSize(free),
        Err(error) => return Check::warning("disk", format!("cannot measure {dir}: {error}")),
    };
    let check = match free {
        _ if free < FULL => Check::error("disk", format!("only {free} free")),
        _ if free < LOW => Check::warning(
            "disk",
            format!("{free} free, which one LLVM build with debug info can fill"),
        ),
        _ => return Check::ok("disk", format!("{free} free")),
    };
    check.fix("hd ls --sizes")
}

pub(crate) fn hd_on_path(own: &Utf8Path, env: &Environment) -> Check {
    // A wrapper or a second copy is as good as this file.
    let is_this_release =
        |path| Program::at(path, env).is_ok_and(|it| it.version == env!("CARGO_PKG_VERSION"));
    let found = env
        .which("hd")
        .map(|path| (hlsl_fs::resolve_path(&path), path));
    let message = match &found {
        None => "`hd` is not on PATH".into(),
        Some((real, path)) if real.file_name() == Some("hexdump") => {
            format!("`hd` on PATH is hexdump ({path}), not this program")
        }
        Some((real, path)) if real == own || is_this_release(path) => {
            return Check::ok("hd", format!("`hd` on PATH is this program ({path})"));
        }
        Some((_, path)) => format!("`hd` on PATH is another program or release ({path})"),
    };
    let dir = own.parent().unwrap_or(own);
    Check::warning("hd", message).fix(Shell::USERS.put_on_path(dir.as_str()))
}
