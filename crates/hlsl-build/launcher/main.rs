//! Runs one compile through the compiler cache, with no worktree's path in the
//! cache key, and holds compiles and links to the machine's budget.
//!
//! Each build tree has its own copy, beside a file of settings, so a bare `ninja`
//! needs neither `hd` nor its environment. `build.rs` compiles it with `std` alone.

#![cfg(unix)]

mod ccache;
mod compile;
mod compiler;
mod edits;
mod paths;
mod precompiled;
mod sccache;
mod settings;
mod slots;
mod tree;

use std::io::{self, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{ExitCode, ExitStatus};

use compile::{Attempt, Compile};
use compiler::Family;
use edits::Guard;
use paths::Sharing;
use settings::{RECACHE_SUFFIX, key};
use tree::Tree;

fn main() -> ExitCode {
    match launch() {
        Ok(status) => {
            if let Some(signal) = status.signal() {
                let _ = writeln!(io::stderr(), "compiler killed by signal {signal}");
            }
            let code = status.code().or(status.signal().map(|it| 128 + it));
            ExitCode::from(code.unwrap_or(1) as u8)
        }
        Err(error) => {
            let _ = writeln!(io::stderr(), "hd's compiler launcher: {error}");
            ExitCode::FAILURE
        }
    }
}

fn launch() -> io::Result<ExitStatus> {
    let mut words = std::env::args_os();
    let launcher = words.next().unwrap_or_default();
    let mut compile = Compile::new(words)?;
    if let Some(guard) = Guard::inherited() {
        return guard.compile_for_cache(compile);
    }
    let tree = Tree::read(launcher.as_ref())?;
    let (tool, program) = (tree.value(key::TOOL), tree.value(key::PROGRAM));
    let slots = slots::take(&tree);
    if !Path::new(program).is_file() {
        return match slots.is_empty() {
            true => Err(compile.command().exec()),
            false => compile.command().status(),
        };
    }
    let family = Family::of(compile.compiler(), tree.build());
    let cwd = std::env::current_dir()?;
    let sharing = Sharing::of(&tree, &compile, family, &cwd);
    match &sharing {
        Some(sharing) => sharing.respell(&mut compile, family),
        // Clang records its directory, which sccache's key and distcc leave out.
        None if family == Family::Clang => {
            compile.push(format!("-ffile-compilation-dir={}", cwd.display()));
        }
        None => {}
    }
    compile.variables = tree.variables();
    compile.set("PWD", &cwd);
    let Attempt { status, output } = match tool {
        "ccache" if family == Family::Clang && precompiled::is_made_by(&compile) => {
            precompiled::make(&compile)?
        }
        "ccache" | "sccache" => through_cache(&tree, compile, family, sharing.is_some())?,
        _ => compile.behind(program).attempt()?,
    };
    let output = match sharing {
        Some(sharing) => sharing.absolute_diagnostics(&output),
        None => output,
    };
    io::stderr().write_all(&output)?;
    Ok(status)
}

fn through_cache(
    tree: &Tree,
    mut compile: Compile,
    family: Family,
    is_shared: bool,
) -> io::Result<Attempt> {
    let is_ccache = tree.value(key::TOOL) == "ccache";
    let header =
        (is_ccache && family == Family::Clang).then(|| precompiled::take_from(&mut compile));
    let can_guard = !tree.has(key::REMOTE) && (is_ccache || family != Family::Unknown);
    let guard = can_guard.then(|| Guard::start(&compile, header.flatten()));
    let guard = guard.transpose()?.flatten();
    let mut attempt = match is_ccache {
        true => ccache::run(tree, compile.clone(), guard.as_ref(), is_shared)?,
        false => sccache::run(tree, compile.clone(), guard.as_ref(), family)?,
    };
    if !guard.is_none_or(Guard::finish) {
        // The compiler may itself be a link to ccache.
        compile.set("CCACHE_DISABLE", "1");
        attempt = compile.attempt()?;
    }
    if let (Some(object), true) = (compile.path_after("-o"), attempt.status.success()) {
        let _ = std::fs::remove_file(paths::with_suffix(object, RECACHE_SUFFIX));
    }
    Ok(attempt)
}
