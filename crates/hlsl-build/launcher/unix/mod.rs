//! Runs one compile through the compiler cache, with no worktree's path in the key.

mod ccache;
mod compiler;
mod edits;
mod paths;
mod precompiled;
mod sccache;

use std::io::{self, Write};
use std::process::ExitStatus;

use self::compiler::Family;
pub(crate) use self::edits::Guard;
use self::paths::Sharing;
use crate::compile::{Attempt, Compile};
use crate::settings::{RECACHE_SUFFIX, key};
use crate::tree::{Tree, with_suffix};

pub(crate) fn run(tree: &Tree, mut compile: Compile) -> io::Result<ExitStatus> {
    let (tool, program) = (tree.value(key::TOOL), tree.value(key::PROGRAM));
    let family = Family::of(compile.compiler(), tree.build());
    let cwd = std::env::current_dir()?;
    let sharing = Sharing::of(tree, &compile, family, &cwd);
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
        "ccache" | "sccache" => through_cache(tree, compile, family, sharing.is_some())?,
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
        let _ = std::fs::remove_file(with_suffix(object, RECACHE_SUFFIX));
    }
    Ok(attempt)
}
