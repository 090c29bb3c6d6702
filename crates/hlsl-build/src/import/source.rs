//! Which of a command's arguments is the source directory.

use super::argument::Argument;
use super::stand_in;

/// A stand-in with one of these in its name is for more options.
const FOR_OPTIONS: [&str; 11] = [
    "option", "opts", "args", "argument", "flag", "extra", "more", "other", "param", "defs",
    "(cat ",
];
/// Failing that, one with one of these is for a directory.
const FOR_SOURCE: [&str; 16] = [
    "src",
    "source",
    "root",
    "path",
    "dir",
    "workspace",
    "repo",
    "checkout",
    "project",
    "llvm",
    "clang",
    "dxc",
    "suite",
    "pwd",
    "%cd%",
    "%~dp",
];

/// How well a word would do, from worst to best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fitness {
    Word,
    StandIn,
    Path,
    /// So it cannot be the rest of an unquoted value.
    PathBeforeOptions,
}

pub(super) struct Source {
    pub directory: String,
    /// Whether it may as well have been something else.
    pub is_guess: bool,
}

/// The `-S` directory, or else the last of the fittest bare words, which becomes one.
pub(super) fn take(arguments: &mut [Argument]) -> Option<Source> {
    if let Some(directory) = arguments.iter().rev().find_map(|it| it.value_of("-S")) {
        let directory = directory.into();
        return Some(Source {
            directory,
            is_guess: false,
        });
    }
    let ranked = (0..arguments.len()).filter_map(|at| Some((fitness(arguments, at)?, at)));
    let (fitness, at) = ranked.max()?;
    let directory = arguments[at].to_string();
    arguments[at] = Argument::Option {
        flag: "-S",
        value: directory.clone(),
    };
    let is_guess = fitness < Fitness::Path;
    Some(Source {
        directory,
        is_guess,
    })
}

fn fitness(arguments: &[Argument], at: usize) -> Option<Fitness> {
    let word = arguments[at].operand()?;
    if stand_in::leading_word(word) == Some(word) {
        let name = word.to_ascii_lowercase();
        let has_any = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        // `-C $X/cmake/caches/…` shows that `$X` is a directory. The source stands near an end.
        let is_used_as_one = || {
            let inside = format!("{word}/");
            (at == 0 || at + 1 == arguments.len())
                && arguments.iter().any(|it| it.to_string().contains(&inside))
        };
        let is_source = !has_any(&FOR_OPTIONS) && (has_any(&FOR_SOURCE) || is_used_as_one());
        return is_source.then_some(Fitness::StandIn);
    }
    let is_path = word.contains(['/', '\\']) || word.starts_with('.') || word == "llvm";
    match (is_path, at) {
        _ if word.contains('=') && !is_path => None,
        (true, 0) => Some(Fitness::PathBeforeOptions),
        (true, _) => Some(Fitness::Path),
        (false, _) => Some(Fitness::Word),
    }
}
