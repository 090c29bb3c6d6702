//! The three ways of quoting, and how to tell which one a command uses.

use super::lines;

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
        if before.starts_with("PS ") || before.starts_with("PS>") || before.starts_with("& ") {
            Some(Self::Power)
        } else if before.starts_with("$ ") || before.starts_with("+ ") {
            Some(Self::Posix)
        } else {
            starts_with_drive(before.trim_start_matches('"')).then_some(Self::Cmd)
        }
    }

    /// From the mark that continues the command's first line.
    pub(super) fn of_continuation(arguments: &str) -> Option<Self> {
        let line = lines::first(arguments).trim_end();
        [Self::Posix, Self::Cmd, Self::Power]
            .into_iter()
            .find(|shell| {
                line.strip_suffix(shell.escape())
                    .is_some_and(|rest| rest.ends_with(char::is_whitespace))
            })
    }

    /// With nothing else to go by: an unquoted `C:\dir` cannot be meant for a
    /// POSIX shell.
    pub(super) fn of_paths(arguments: &str) -> Self {
        // No Windows command line is longer, and many commands may share a line.
        let line = lines::first(&arguments[..arguments.floor_char_boundary(32 << 10)]);
        let unquoted = line.split('\'').next().unwrap_or(line);
        let mut values = unquoted.split([' ', '=', ';']);
        let is_windows_path =
            |value: &str| starts_with_drive(value) && value[3..].starts_with(char::is_alphanumeric);
        if values.any(is_windows_path) && !line.contains(" '") && !line.contains("='") {
            Self::Cmd
        } else {
            Self::Posix
        }
    }
}

fn starts_with_drive(text: &str) -> bool {
    matches!(text.as_bytes(), [drive, b':', b'\\', ..] if drive.is_ascii_alphabetic())
}
