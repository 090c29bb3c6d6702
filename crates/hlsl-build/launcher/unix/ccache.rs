//! A compile under ccache.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use super::edits::Guard;
use crate::compile::{Attempt, Compile};
use crate::settings::{RECACHE_SUFFIX, key};
use crate::tree::with_suffix;
use crate::tree::{Tree, variable};

/// For compiling and for preprocessing: ccache's variable for what to run the
/// compiler through, where the user's value waits meanwhile, and its setting.
const PREFIXES: [[&str; 3]; 2] = [
    ["CCACHE_PREFIX", "HD_PREFIX", "prefix_command"],
    ["CCACHE_PREFIX_CPP", "HD_PREFIX_CPP", "prefix_command_cpp"],
];

const SLOPPINESS: &str = "CCACHE_SLOPPINESS";

pub(crate) fn run(
    tree: &Tree,
    mut compile: Compile,
    guard: Option<&Guard>,
    is_shared: bool,
) -> io::Result<Attempt> {
    let program = tree.value(key::PROGRAM);
    compile.set("CCACHE_NOHASHDIR", "");
    compile.set("CCACHE_HASHDIR", "1");
    if is_shared {
        compile.set("CCACHE_BASEDIR", tree.value(key::WORKTREE));
    }
    let distributor = Some(tree.value(key::DISTRIBUTOR)).filter(|it| Path::new(it).is_file());
    if let Some(distributor) = distributor {
        compile.set(PREFIXES[0][0], distributor);
    }
    if let Some(guard) = guard {
        let chosen = [distributor.map(OsString::from), None];
        for (chosen, [name, kept, setting]) in chosen.into_iter().zip(PREFIXES) {
            let prefix = match chosen.or_else(|| variable(name)) {
                None if tree.has(key::HAS_PREFIX) => configured(&compile, program, setting)?,
                prefix => prefix.unwrap_or_default(),
            };
            compile.set(kept, prefix);
        }
        become_prefix(tree, &mut compile);
        guard.pass_to(&mut compile);
    }
    // ccache stops looking a file up by its headers if one so much as mentions `__TIME__`,
    // as Clang's `Preprocessor.h` does. With this option, no file can use it.
    if compile.has("-Werror=date-time") {
        let set = compile.variables.iter().rfind(|it| it.0 == SLOPPINESS);
        let mut sloppiness = match set.map(|it| it.1.clone()).or_else(|| variable(SLOPPINESS)) {
            Some(set) => set,
            None => configured(&compile, program, "sloppiness")?,
        };
        sloppiness.push(",time_macros");
        compile.set(SLOPPINESS, sloppiness);
        // That is then the only way that it looks, with no run of the preprocessor,
        // which would read all that the precompiled header holds.
        if guard.is_some_and(|it| it.header.is_some()) && compile.has("-MD") {
            compile.set("CCACHE_DEPEND", "1");
        }
    }
    let object = compile.path_after("-o");
    if object.is_some_and(|object| with_suffix(object, RECACHE_SUFFIX).exists()) {
        compile.set("CCACHE_RECACHE", "1");
    }
    if let Some(log) = tree.log() {
        compile.set("CCACHE_STATSLOG", log);
    }
    compile.behind(program).attempt()
}

/// A setting from ccache's own files.
fn configured(compile: &Compile, program: &str, setting: &str) -> io::Result<OsString> {
    let asked = compile.beside(&[program, "--get-config", setting]);
    Ok(asked.attempt()?.text().trim().into())
}

fn become_prefix(tree: &Tree, compile: &mut Compile) {
    let mut launcher = tree.launcher.as_os_str();
    // ccache would split the path at a space, so there it is to search for the name.
    if (launcher.as_encoded_bytes().iter()).any(u8::is_ascii_whitespace) {
        let mut path = variable("CCACHE_PATH")
            .or(variable("PATH"))
            .unwrap_or_default();
        let dir = tree.launcher.parent().unwrap_or(&tree.launcher);
        let cwd = std::env::current_dir().unwrap_or_default();
        // Relative where it can be, since the rest of the path may have a colon.
        path.extend([
            ":".as_ref(),
            dir.strip_prefix(cwd).unwrap_or(dir).as_os_str(),
        ]);
        compile.set("CCACHE_PATH", path);
        launcher = tree.launcher.file_name().unwrap_or_default();
    }
    for [name, ..] in PREFIXES {
        compile.set(name, launcher);
    }
}

/// Puts the compile behind the prefix that the launcher has taken the place of.
pub(crate) fn restore_prefix(compile: &mut Compile, only_preprocesses: bool) {
    for [name, kept, _] in PREFIXES {
        compile.set(name, variable(kept).unwrap_or_default());
    }
    let prefix = variable(PREFIXES[usize::from(only_preprocesses)][1]).unwrap_or_default();
    let words = prefix.to_string_lossy();
    (compile.words).splice(..0, words.split_whitespace().map(Into::into));
}
