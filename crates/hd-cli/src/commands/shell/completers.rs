//! Gives each argument its completer, by the name of its value.

use std::ffi::OsStr;

use clap::{Arg, Command, ValueHint};
use clap_complete::{ArgValueCompleter, CompletionCandidate};

use super::candidates::{self, Request, Words};
use crate::events::Verbosity;
use crate::{Context, Output};

/// Unless the `shell_quotes` what it inserts, a name that would need it is not
/// offered: git allows `;` and `$` in a branch.
pub fn attach(command: Command, shell_quotes: bool) -> Command {
    let command = command.mut_args(|arg| with_completer(arg, shell_quotes));
    command.mut_subcommands(|command| attach(command, shell_quotes))
}

fn with_completer(arg: Arg, shell_quotes: bool) -> Arg {
    let value_name = arg.get_value_names().and_then(<[_]>::first);
    let words: fn(&Request) -> Words = match value_name.map_or("", |name| name.as_str()) {
        "SPEC" | "OTHER" => candidates::specs,
        "SUITE" => candidates::suites,
        "SELECTOR" | "TEST" => candidates::offload_tests,
        "PATH" => candidates::source_paths,
        "DRIVER" => candidates::drivers,
        "REPO" | "KIND" => candidates::kinds,
        "PIN" => candidates::pins,
        "NAME" if arg.get_long() == Some("profile") => candidates::profiles,
        "DIR" => return arg.value_hint(ValueHint::DirPath),
        "FILE" => return arg.value_hint(ValueHint::FilePath),
        _ => return arg,
    };
    let option = arg.get_long().unwrap_or_default().to_owned();
    arg.add(ArgValueCompleter::new(move |typed: &OsStr| {
        let (out, typed) = (
            Output::new(crate::output::Form::Text).into(),
            typed.to_string_lossy(),
        );
        let (option, typed) = (option.as_str(), typed.as_ref());
        let found = Context::new(out, Default::default(), Verbosity::Quiet, None).and_then(|ctx| {
            let ctx = &ctx;
            words(&Request { ctx, option, typed })
        });
        // A Tab is no time for an error; the command itself will give it.
        let mut found = found.unwrap_or_default();
        found.retain(|word| word.starts_with(typed) && (shell_quotes || is_plain(word)));
        found.sort();
        found.dedup();
        found.into_iter().map(CompletionCandidate::new).collect()
    }))
}

fn is_plain(word: &str) -> bool {
    let mut letters = word.chars();
    letters.all(|c| c.is_alphanumeric() || "-_+./@".contains(c))
}
