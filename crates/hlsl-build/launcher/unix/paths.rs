//! Makes a compile's paths the same in every worktree, and its messages' paths
//! this worktree's again.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::compiler::Family;
use crate::compile::Compile;
use crate::settings::{DIRECTORY, key};
use crate::tree::{Tree, variable};

/// The options to which CMake joins a path.
const PATH_OPTIONS: [&str; 6] = ["", "-I", "-isystem", "-iquote", "-idirafter", "-include"];

/// Coverage tools find the sources by the paths that were compiled in, and a
/// shared module would tie this tree to another.
const UNSHAREABLE: [&str; 5] = [
    "-fcoverage-mapping",
    "--coverage",
    "-ftest-coverage",
    "-fprofile-arcs",
    "-fmodules",
];

pub(crate) struct Sharing<'a> {
    tree: &'a Tree,
    /// Each directory with the way to it from the build directory, the innermost first.
    ways: Vec<(&'a str, String)>,
    /// How a shell that came through a symlink spells a directory, and its real
    /// path. Once such a shell has made CMake regenerate, CMake spells it that way.
    alias: Option<(PathBuf, PathBuf)>,
}

impl<'a> Sharing<'a> {
    /// `None` for a compile that other worktrees cannot share.
    pub(crate) fn of(
        tree: &'a Tree,
        compile: &Compile,
        family: Family,
        cwd: &Path,
    ) -> Option<Self> {
        let mentions_header = |word: &OsString| word.to_string_lossy().contains("cmake_pch");
        let is_precompiled = || compile.words.iter().any(mentions_header);
        let can_share = match (tree.value(key::TOOL), family) {
            ("ccache", Family::Clang) => true,
            ("ccache", Family::Gcc) | ("sccache", Family::Clang) => !is_precompiled(),
            _ => false,
        };
        let is_tied = UNSHAREABLE.iter().any(|it| compile.has_word_starting(it));
        // A nested build, such as LLVM's NATIVE, has a directory of its own.
        if !can_share || is_tied || !tree.has(key::WORKTREE) || !is_same(cwd, tree.build()) {
            return None;
        }
        let worktree = tree.value(key::WORKTREE);
        let depth = tree.build().strip_prefix(worktree).ok()?.iter().count();
        let mut ways = vec![
            (tree.value(key::BUILD), ".".into()),
            (worktree, vec![".."; depth].join("/")),
        ];
        if tree.has(key::OTHER) {
            ways.push((tree.value(key::OTHER), tree.value(key::LINK).into()));
        }
        let alias = variable("PWD").map(|alias| differing_parts(alias.into(), cwd.into()));
        let alias = alias.filter(|(alias, real)| alias != real);
        Some(Self { tree, ways, alias })
    }

    pub(crate) fn respell(&self, compile: &mut Compile, family: Family) {
        for word in &mut compile.words[1..] {
            if let Some(text) = word.to_str()
                && let Some((option, path)) = text.find('/').map(|at| text.split_at(at))
                && PATH_OPTIONS.contains(&option)
                && let Some(path) = self.relative(path)
            {
                *word = format!("{option}{path}").into();
            }
        }
        let [(build, _), (worktree, up), ..] = &self.ways[..] else {
            return;
        };
        compile.push(format!("-fmacro-prefix-map={up}/="));
        compile.push(format!("-fmacro-prefix-map={DIRECTORY}/="));
        compile.push(match family {
            Family::Clang => format!("-ffile-compilation-dir=.{}", &build[worktree.len()..]),
            // GCC would otherwise follow the link, and name the real headers.
            _ => "-fno-canonical-system-headers".into(),
        });
        if self.tree.value(key::TOOL) == "ccache" {
            compile.push(format!("-fdebug-prefix-map={worktree}=."));
        }
    }

    fn relative(&self, path: &str) -> Option<String> {
        let respelt = self.alias.as_ref().and_then(|(alias, real)| {
            let real = real.join(Path::new(path).strip_prefix(alias).ok()?);
            is_same(&real, path.as_ref()).then_some(real)
        });
        let path = respelt.as_ref().map_or(Some(path), |it| it.to_str())?;
        self.ways.iter().find_map(|(dir, way)| {
            let rest = path.strip_prefix(dir)?;
            (rest.is_empty() || rest.starts_with('/')).then(|| format!("{way}{rest}"))
        })
    }

    /// A cached diagnostic holds relative paths; an editor needs this tree's.
    pub(crate) fn absolute_diagnostics(&self, output: &[u8]) -> Vec<u8> {
        let mut absolute = Vec::new();
        for line in output.split_inclusive(|&byte| byte == b'\n') {
            let rest = after_lead(line);
            absolute.extend(&line[..line.len() - rest.len()]);
            let swapped = self.ways.iter().find_map(|(dir, way)| {
                let rest = rest.strip_prefix(way.as_bytes())?;
                rest.starts_with(b"/").then_some([dir.as_bytes(), rest])
            });
            absolute.extend(swapped.unwrap_or([b"", rest]).concat());
        }
        absolute
    }
}

/// A line of diagnostics, from where its path would start.
fn after_lead(line: &[u8]) -> &[u8] {
    let words: [&[u8]; 3] = [b"In file included from ", b"inlined from ", b"from "];
    let after_words = (words.iter()).find_map(|it| line.trim_ascii_start().strip_prefix(*it));
    let after_colour = || {
        let code = line.strip_prefix(b"\x1b[")?;
        code.get(code.iter().position(u8::is_ascii_alphabetic)? + 1..)
    };
    after_words.or_else(after_colour).map_or(line, after_lead)
}

/// Two spellings of one directory, less the names that both end in.
fn differing_parts(mut alias: PathBuf, mut real: PathBuf) -> (PathBuf, PathBuf) {
    while alias.file_name() == real.file_name() && alias.pop() && real.pop() {}
    (alias, real)
}

fn is_same(one: &Path, other: &Path) -> bool {
    let identity = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
    identity(one).is_some_and(|it| Some(it) == identity(other))
}

#[test]
fn a_path_is_found_behind_colours_and_the_chain_of_includes() {
    for lead in [
        "",
        "\x1b[1m",
        "\x1b[01m\x1b[K",
        "In file included from \x1b[01m\x1b[K",
        "                 from ",
        "    inlined from ",
    ] {
        assert_eq!(
            after_lead(format!("{lead}../a.h:1").as_bytes()),
            b"../a.h:1"
        );
    }
    assert_eq!(after_lead(b"  12 | ../a.h"), b"  12 | ../a.h");
}
