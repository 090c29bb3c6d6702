//! Runs one compile through the compiler cache, and holds compiles and links to the
//! machine's budget.
//!
//! Each build tree has its own copy, beside a file of settings, so a bare `ninja`
//! needs neither `hd` nor its environment. `build.rs` compiles it with `std` alone.

#![cfg_attr(windows, allow(dead_code, reason = "much serves only `unix`"))]

mod compile;
mod settings;
mod slots;
mod tree;
#[cfg(unix)]
mod unix;

use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::ExitStatus;

use compile::Compile;
use settings::key;
use tree::Tree;
#[cfg(unix)]
use unix::run as through_program;

fn main() {
    let status = launch().map(exit_code).unwrap_or_else(|error| {
        let _ = writeln!(io::stderr(), "hd's compiler launcher: {error}");
        1
    });
    std::process::exit(status)
}

fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = status.signal() {
        let _ = writeln!(io::stderr(), "compiler killed by signal {signal}");
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}

fn launch() -> io::Result<ExitStatus> {
    let mut words = std::env::args_os();
    let launcher = words.next().unwrap_or_default();
    let compile = Compile::new(words)?;
    #[cfg(unix)]
    if let Some(guard) = unix::Guard::inherited() {
        return guard.compile_for_cache(compile);
    }
    let tree = Tree::read(launcher.as_ref())?;
    let _slots = slots::take(&tree);
    if Path::new(tree.value(key::PROGRAM)).is_file() {
        return through_program(&tree, compile);
    }
    #[cfg(unix)]
    if _slots.is_empty() {
        return Err(compile.command().exec());
    }
    compile.command().status()
}

/// The paths stay as they are, so worktrees share nothing. So do the two outputs: Ninja
/// reads MSVC's headers from them.
#[cfg(windows)]
fn through_program(tree: &Tree, mut compile: Compile) -> io::Result<ExitStatus> {
    compile.variables = tree.variables();
    if tree.value(key::TOOL) == "ccache" && tree.has(key::DISTRIBUTOR) {
        compile.set("CCACHE_PREFIX", tree.value(key::DISTRIBUTOR));
    }
    compile.behind(tree.value(key::PROGRAM)).command().status()
}
