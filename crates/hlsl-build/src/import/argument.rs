//! What cmake makes of its arguments.

use std::fmt;

use super::stand_in;

/// Options whose value is joined to them or is the next word.
const SHORT: [&str; 9] = ["-D", "-U", "-C", "-G", "-T", "-A", "-S", "-H", "-B"];
/// Options whose value follows a `=` or is the next word.
const LONG: &[&str] = &[
    "--toolchain",
    "--install-prefix",
    "--preset",
    "--project-file",
    "--log-level",
    "--trace-source",
    "--trace-format",
    "--trace-redirect",
    "--debug-find-pkg",
    "--debug-find-var",
    "--profiling-format",
    "--profiling-output",
    "--graphviz",
];
/// How cmake's remaining options begin.
const SWITCHES: &[&str] = &[
    "-Wdev",
    "-Wno-dev",
    "-Wdeprecated",
    "-Wno-deprecated",
    "-Werror=dev",
    "-Wno-error=dev",
    "-Werror=deprecated",
    "-Wno-error=deprecated",
    "-LA",
    "-LH",
    "--fresh",
    "--log-",
    "--debug-",
    "--trace",
    "--warn-un",
    "--no-warn-unused-cli",
    "--check-system-vars",
    "--compile-no-warning-as-error",
    "--link-no-warning-as-error",
    "--debugger",
    "--sarif-output",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Argument {
    /// `-DNAME=value`, where `key` is `NAME` or `NAME:TYPE`.
    Define { key: String, value: String },
    /// One of [`SHORT`] or [`LONG`].
    Option { flag: &'static str, value: String },
    /// Any other word: a switch, a directory, or a stray piece of a value.
    Word(String),
}

impl Argument {
    /// Pairs options with their values. The error is an option that has none.
    pub(super) fn parse(words: &[String]) -> Result<Vec<Self>, &'static str> {
        let mut words = words.iter().peekable();
        let mut arguments = Vec::new();
        while let Some(word) = words.next() {
            let short = SHORT.iter().find(|flag| word.starts_with(*flag));
            let long = LONG
                .iter()
                .find(|flag| word.split('=').next() == Some(flag));
            let Some(&flag) = short.or(long) else {
                arguments.push(Self::Word(word.clone()));
                continue;
            };
            let value = match &word[flag.len()..] {
                // An empty variable left this with no value, and the next option is not one.
                "" if words.peek().is_some_and(|next| next.starts_with('-')) => {
                    arguments.push(Self::Option {
                        flag,
                        value: String::new(),
                    });
                    continue;
                }
                "" => words.next().ok_or(flag)?,
                joined => joined.strip_prefix('=').unwrap_or(joined),
            };
            arguments.push(match (flag, value.split_once('=')) {
                ("-D", Some((key, value))) => Self::define(key, value),
                ("-D", None) => Self::Word(format!("-D{value}")),
                ("--toolchain", _) => Self::define("CMAKE_TOOLCHAIN_FILE", value),
                ("--install-prefix", _) => Self::define("CMAKE_INSTALL_PREFIX", value),
                _ => Self::Option {
                    flag: if flag == "-H" { "-S" } else { flag },
                    value: value.into(),
                },
            });
        }
        Ok(arguments)
    }

    pub(super) fn define(key: &str, value: &str) -> Self {
        Self::Define {
            key: key.into(),
            value: value.into(),
        }
    }

    /// The variable that this sets, and its value.
    pub(super) fn variable(&self) -> Option<(&str, &str)> {
        match self {
            Self::Define { key, value } => Some((key.split(':').next().unwrap_or(key), value)),
            _ => None,
        }
    }

    /// The value, if this is the option `wanted`.
    pub(super) fn value_of(&self, wanted: &str) -> Option<&str> {
        match self {
            Self::Option { flag, value } if *flag == wanted => Some(value),
            _ => None,
        }
    }

    /// A word that is no option.
    pub(super) fn operand(&self) -> Option<&str> {
        match self {
            Self::Word(word) if !word.starts_with('-') => Some(word),
            _ => None,
        }
    }

    /// Whether cmake would refuse it, or take it for a second source directory.
    pub(super) fn is_malformed(&self) -> bool {
        match self {
            Self::Define { key, .. } => key.is_empty(),
            Self::Option { value, .. } => value.is_empty(),
            Self::Word(word) => !word.starts_with('-') || word.starts_with("-D"),
        }
    }

    /// Takes `next` into this value when it can only be the rest of it, cut
    /// off by a log that dropped the quotes: `-DCMAKE_C_FLAGS=-O2 -pipe`.
    pub(super) fn absorb(&mut self, next: &Self) -> bool {
        let Self::Word(word) = next else {
            return false;
        };
        let holds_options = self.variable().is_some_and(|(name, _)| {
            (["FLAGS", "ARGS", "OPTIONS"].iter()).any(|part| name.contains(part))
        });
        let is_switch = SWITCHES.iter().any(|switch| word.starts_with(switch));
        let belongs = !word.starts_with('-') || (holds_options && !is_switch);
        match self {
            _ if stand_in::leading_word(word).is_some() => false,
            Self::Option { value, .. } if value == "Ninja" && word != "Multi-Config" => false,
            Self::Define { value, .. } | Self::Option { flag: "-G", value } if belongs => {
                value.push(' ');
                value.push_str(word);
                true
            }
            _ => false,
        }
    }
}

/// Always one word, so that an option and its value are dropped together.
impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Define { key, value } => write!(f, "-D{key}={value}"),
            Self::Option { flag, value } if flag.starts_with("--") => write!(f, "{flag}={value}"),
            Self::Option { flag, value } => write!(f, "{flag}{value}"),
            Self::Word(word) => f.write_str(word),
        }
    }
}
