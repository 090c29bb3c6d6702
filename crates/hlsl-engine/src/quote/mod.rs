//! Commands as text: for the user to type, and for the scripts that we write.

mod power;
#[cfg(test)]
mod tests;

use hlsl_build::lit::ShellCommand;

/// A shell that commands are written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shell {
    /// `sh` and its kin.
    Posix,
    /// PowerShell. An empty word, or one with `"` in it, needs version 7.3.
    PowerShell,
}

/// A program and its arguments, as the [user's shell](Shell::USERS) needs them typed.
pub fn shell_line<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    Shell::USERS.line(words)
}

/// The same for arguments with no program before them.
pub fn shell_words<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    Shell::USERS.words(words)
}

/// Words for `sh`, or for what reads as it does, on any system.
pub(crate) fn posix_words<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    Shell::Posix.words(words)
}

impl Shell {
    /// The one that people type into on this system.
    pub const USERS: Self = match cfg!(windows) {
        true => Self::PowerShell,
        false => Self::Posix,
    };

    /// Runs a program with its arguments.
    pub fn line<S: AsRef<str>>(self, words: impl IntoIterator<Item = S>) -> String {
        match self {
            Self::Posix => self.words(words),
            Self::PowerShell => power::called(self.words(words)),
        }
    }

    /// Arguments, with no program before them.
    pub fn words<S: AsRef<str>>(self, words: impl IntoIterator<Item = S>) -> String {
        let quote = |word: S| match self {
            Self::Posix => posix_word(word.as_ref()),
            Self::PowerShell => power::word(word.as_ref()),
        };
        Vec::from_iter(words.into_iter().map(quote)).join(" ")
    }

    /// Sets a variable for the programs that follow.
    pub fn export(self, name: &str, value: &str) -> String {
        match self {
            Self::Posix => format!("export {name}={}", posix_word(value)),
            Self::PowerShell => format!("$env:{name} = {}", power::string(value)),
        }
    }

    /// Unsets variables, whether they are set or not.
    pub fn unset<S: AsRef<str>>(self, names: impl IntoIterator<Item = S>) -> String {
        let names = Vec::from_iter(names.into_iter().map(|it| it.as_ref().to_owned()));
        match self {
            Self::Posix => format!("unset {}", names.join(" ")),
            Self::PowerShell => format!("$env:{} = $null", names.join(" = $env:")),
        }
    }

    /// Puts a directory first on `PATH`.
    pub fn put_on_path(self, dir: &str) -> String {
        match self {
            Self::Posix => format!("export PATH={}:\"$PATH\"", posix_word(dir)),
            Self::PowerShell => {
                let first = power::string(&format!("{dir};"));
                format!("$env:Path = {first} + $env:Path")
            }
        }
    }

    /// Runs `second` only if `first` succeeds.
    pub fn and_then(self, first: &str, second: &str) -> String {
        match self {
            Self::Posix => format!("{first} && {second}"),
            // The PowerShell that comes with Windows has no `&&`.
            Self::PowerShell => format!("{first}; if ($?) {{ {second} }}"),
        }
    }

    /// Renames a file.
    pub fn rename(self, from: &str, to: &str) -> String {
        match self {
            Self::Posix => self.line(["mv", from, to]),
            Self::PowerShell => self.line(["Move-Item", "-LiteralPath", from, to]),
        }
    }

    /// A `RUN` line, as lit logs it on this shell's system.
    pub fn lit_line(self, line: &str) -> String {
        match self {
            Self::Posix => line.into(),
            Self::PowerShell => power::lit_line(line),
        }
    }

    /// Runs lines in a child, so that they change nothing in the user's own shell.
    pub fn subshell(self, lines: &[String]) -> String {
        let lines = lines.join("\n");
        match self {
            Self::Posix => format!("(\n{lines}\n)"),
            Self::PowerShell => format!("& (Get-Process -Id $PID).Path -NoProfile {{\n{lines}\n}}"),
        }
    }
}

fn posix_word(word: &str) -> String {
    // shlex also quotes these, which would make every CMake option harder to read.
    let is_plain = |c: char| c.is_alphanumeric() || "-_=+./:,@%".contains(c);
    let plain = !word.is_empty() && word.chars().all(is_plain);
    match shlex::try_quote(word) {
        Ok(quoted) if !plain => quoted.into_owned(),
        _ => word.into(),
    }
}

/// Commands as one line for `sh` or lit. `write` quotes each word and file name.
pub(crate) fn shell_text(commands: &[ShellCommand], write: impl Fn(&str) -> String) -> String {
    let mut words = Vec::new();
    for command in commands {
        words.extend(command.argv.iter().map(|it| write(it)));
        let redirects = command.redirects.iter();
        words.extend(redirects.map(|(operator, operand)| operator.clone() + &write(operand)));
        words.push(command.then.clone());
    }
    words.pop();
    words.join(" ")
}
