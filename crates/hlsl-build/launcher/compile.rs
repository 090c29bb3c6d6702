//! A compiler's command line.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, ExitStatus};

#[derive(Clone)]
pub(crate) struct Compile {
    /// The program, then its arguments.
    pub words: Vec<OsString>,
    /// What to add to the environment.
    pub variables: Vec<(OsString, OsString)>,
}

pub(crate) struct Attempt {
    pub status: ExitStatus,
    /// Both streams, in the order they were written.
    pub output: Vec<u8>,
}

impl Compile {
    pub(crate) fn new(words: impl Iterator<Item = OsString>) -> io::Result<Self> {
        let (words, variables) = (Vec::from_iter(words), Vec::new());
        match words.is_empty() {
            true => Err(io::Error::other("it takes a compiler and its arguments")),
            false => Ok(Self { words, variables }),
        }
    }

    pub(crate) fn compiler(&self) -> &Path {
        self.words[0].as_ref()
    }

    pub(crate) fn has(&self, word: &str) -> bool {
        self.words.iter().any(|it| it == word)
    }

    pub(crate) fn has_word_starting(&self, start: &str) -> bool {
        let mut words = self.words.iter();
        words.any(|it| it.as_encoded_bytes().starts_with(start.as_bytes()))
    }

    pub(crate) fn path_after(&self, option: &str) -> Option<&Path> {
        let pair = self.words.windows(2).rfind(|pair| pair[0] == option)?;
        Some(pair[1].as_ref())
    }

    pub(crate) fn push(&mut self, word: impl Into<OsString>) {
        self.words.push(word.into());
    }

    pub(crate) fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.variables.push((name.into(), value.as_ref().into()));
    }

    /// The same compile, given to `program`.
    pub(crate) fn behind(&self, program: impl Into<OsString>) -> Self {
        let mut wrapped = self.clone();
        wrapped.words.insert(0, program.into());
        wrapped
    }

    /// Another program, in the same environment.
    pub(crate) fn beside(&self, words: &[&str]) -> Self {
        Self {
            words: words.iter().map(Into::into).collect(),
            variables: self.variables.clone(),
        }
    }

    /// A variable with an empty value is taken out of the environment.
    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        for (name, value) in &self.variables {
            match value.is_empty() {
                true => command.env_remove(name),
                false => command.env(name, value),
            };
        }
        command.args(&self.words[1..]);
        command
    }

    pub(crate) fn attempt(&self) -> io::Result<Attempt> {
        let (mut reader, writer) = io::pipe()?;
        let child = (self.command().stdout(writer.try_clone()?).stderr(writer)).spawn();
        let named = |error| io::Error::other(format!("{}: {error}", self.compiler().display()));
        let (mut child, mut output) = (child.map_err(named)?, Vec::new());
        reader.read_to_end(&mut output)?;
        let status = child.wait()?;
        Ok(Attempt { status, output })
    }
}

impl Attempt {
    pub(crate) fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.output)
    }
}
