//! The three ways of quoting, and how to tell which one a command uses.

use super::continuation::{self, Ending};
use super::{lines, stand_in};

/// No Windows command line is longer, and many commands may share a line.
const LONGEST_LINE: usize = 32 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shell {
    Posix,
    Cmd,
    Power,
}

impl Shell {
    /// The character that protects the next one, or continues the line.
    pub(super) fn escape(self) -> char {
        match self {
            Self::Posix => '\\',
            Self::Cmd => '^',
            Self::Power => '`',
        }
    }

    /// From the language after a code fence. Only Windows shells count:
    /// people write `sh` over anything.
    pub(super) fn of_fence(language: &str) -> Option<Self> {
        match language.trim().to_ascii_lowercase().as_str() {
            "bat" | "batch" | "batchfile" | "cmd" | "dos" => Some(Self::Cmd),
            "powershell" | "pwsh" | "ps" | "ps1" => Some(Self::Power),
            _ => None,
        }
    }

    /// From what stands before the command on its line.
    pub(super) fn of_prompt(before: &str) -> Option<Self> {
        let before = before.trim_start();
        let lower = before.to_ascii_lowercase().replace(".exe", "");
        if lower.contains("cmd ") && (lower.contains(" /c ") || lower.contains(" /k ")) {
            Some(Self::Cmd)
        } else if before.starts_with("PS ") || before.starts_with("PS>") || before.starts_with("& ")
        {
            Some(Self::Power)
        } else if before.starts_with("$ ") || before.starts_with("+ ") {
            Some(Self::Posix)
        } else {
            starts_with_drive(before.trim_start_matches('"')).then_some(Self::Cmd)
        }
    }

    /// From the mark that continues the command's first line. One that touches a word,
    /// or has a comment after it, counts only if options follow.
    pub(super) fn of_continuation(arguments: &str) -> Option<Self> {
        let arguments = &arguments[..arguments.floor_char_boundary(LONGEST_LINE)];
        let line = lines::first(arguments);
        let shells = [Self::Posix, Self::Cmd, Self::Power].into_iter();
        let is_intact = |shell: &Self| {
            (line.trim_end().strip_suffix(shell.escape()))
                .is_some_and(|it| it.ends_with(lines::is_blank))
        };
        let is_damaged = |shell: &Self| {
            line.match_indices(shell.escape()).any(|(at, _)| {
                // `C:\dir\` ends in a backslash too, and inline code in a backtick.
                let is_apart = line[..at].ends_with(lines::is_blank);
                (is_apart || *shell == Self::Cmd) && continuation::ends_line(&line[at + 1..])
            })
        };
        let goes_on = continuation::next_line(&arguments[line.len()..], Ending::Damaged, Self::Cmd);
        (shells.clone().find(is_intact)).or_else(|| goes_on.and(shells.clone().find(is_damaged)))
    }

    /// With nothing else to go by: an unquoted `C:\dir` or `%DIR%` cannot be meant for a
    /// POSIX shell.
    pub(super) fn of_paths(arguments: &str) -> Self {
        let line = lines::first(&arguments[..arguments.floor_char_boundary(LONGEST_LINE)]);
        let unquoted = line.split('\'').next().unwrap_or(line);
        let mut values = unquoted.split([' ', '=', ';']);
        let is_windows_path =
            |value: &str| starts_with_drive(value) && value[3..].starts_with(char::is_alphanumeric);
        let has_variable =
            |value: &str| stand_in::leading(value).is_some_and(|it| it.ends_with('%'));
        let is_cmds = |value: &str| is_windows_path(value) || has_variable(value);
        if values.any(is_cmds) && !line.contains(" '") && !line.contains("='") {
            Self::Cmd
        } else {
            Self::Posix
        }
    }
}

fn starts_with_drive(text: &str) -> bool {
    matches!(text.as_bytes(), [drive, b':', b'\\', ..] if drive.is_ascii_alphabetic())
}
