//! Keeps an edit during a compile out of the cache.
//!
//! A cache makes its key first and compiles afterwards, so it could store new code
//! under the old key, for every worktree to find. The cache therefore compiles
//! through a second run of the launcher, which fails if a source is newer than
//! the guard's mark, and removes the mark to say so.

use std::ffi::OsString;
use std::io::{self, Write};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use super::{ccache, precompiled};
use crate::compile::Compile;
use crate::tree::variable;
use crate::tree::with_suffix;

/// The variables that carry a guard through the cache.
const MARK: &str = "HD_STARTED";
const SOURCE: &str = "HD_SOURCE";
const DEPFILE: &str = "HD_DEPFILE";
const HEADER: &str = "HD_PRECOMPILED";

pub(crate) struct Guard {
    mark: PathBuf,
    source: PathBuf,
    depfile: PathBuf,
    /// The precompiled header that the cache is not shown.
    pub header: Option<PathBuf>,
}

impl Guard {
    /// `None` for a compile that does not say what it reads.
    pub(crate) fn start(compile: &Compile, header: Option<PathBuf>) -> io::Result<Option<Self>> {
        let source = compile.path_after("-c").filter(|it| it.is_file());
        let Some((source, depfile)) = source.zip(compile.path_after("-MF")) else {
            return Ok(None);
        };
        let mark = with_suffix(depfile, ".started");
        std::fs::write(&mark, "\n")?;
        Ok(Some(Self {
            mark,
            source: source.into(),
            depfile: depfile.into(),
            header,
        }))
    }

    pub(crate) fn pass_to(&self, cache: &mut Compile) {
        cache.set(MARK, &self.mark);
        cache.set(SOURCE, &self.source);
        cache.set(DEPFILE, &self.depfile);
        cache.set(HEADER, self.header.clone().unwrap_or_default());
    }

    /// The guard of the launcher whose cache has started this one.
    pub(crate) fn inherited() -> Option<Self> {
        Some(Self {
            mark: variable(MARK)?.into(),
            source: variable(SOURCE)?.into(),
            depfile: variable(DEPFILE)?.into(),
            header: variable(HEADER).map(Into::into),
        })
    }

    /// Runs the real compiler, as the cache asks.
    pub(crate) fn compile_for_cache(self, mut compile: Compile) -> io::Result<ExitStatus> {
        compile.set(MARK, "");
        let only_preprocesses = compile.has("-E");
        let header = (self.header.as_deref()).filter(|_| !only_preprocesses);
        let header = header.filter(|it| precompiled::is_current(it));
        if let Some(header) = header {
            precompiled::give_to(&mut compile, header)?;
        }
        ccache::restore_prefix(&mut compile, only_preprocesses);
        let status = match header {
            // A source is relative where worktrees share, and its messages with it.
            Some(_) if self.source.is_relative() => {
                let attempt = compile.attempt()?;
                io::stderr().write_all(precompiled::relative(&attempt.text())?.as_bytes())?;
                attempt.status
            }
            _ => compile.command().status()?,
        };
        // After preprocessing, ccache itself looks out for headers that are too new.
        let mut read = match only_preprocesses {
            true => Vec::new(),
            false => self.files_read(),
        };
        read.push(self.source.clone());
        if !status.success() || !self.is_any_newer(&read) {
            return Ok(status);
        }
        std::fs::remove_file(&self.mark)?;
        Ok(ExitStatus::from_raw(1 << 8))
    }

    pub(crate) fn files_read(&self) -> Vec<PathBuf> {
        prerequisites(&std::fs::read(&self.depfile).unwrap_or_default())
    }

    /// A file that has gone counts as newer.
    pub(crate) fn is_any_newer(&self, files: &[PathBuf]) -> bool {
        let changed = |path: &Path| path.metadata().map(|it| (it.ctime(), it.ctime_nsec()));
        let Ok(started) = changed(&self.mark) else {
            return true;
        };
        // Some file systems keep whole seconds.
        let is_newer = |time| time > started || (time == started && started.1 == 0);
        files
            .iter()
            .any(|file| changed(file).map_or(true, is_newer))
    }

    /// Ends the guard, and tells whether the compiler's run was free of edits.
    pub(crate) fn finish(self) -> bool {
        std::fs::remove_file(self.mark).is_ok()
    }
}

/// The files that the first rule of a compiler's Makefile depends on.
fn prerequisites(rule: &[u8]) -> Vec<PathBuf> {
    let start = rule.windows(2).position(|pair| pair == b": ");
    let mut rest = start.map_or(&[][..], |at| &rule[at + 2..]);
    let mut names = vec![Vec::new()];
    loop {
        let (byte, after) = match rest {
            [] | [b'\n', ..] => break,
            [b'\\', b'\n', after @ ..] | [b' ', after @ ..] => (None, after),
            [b'\\', byte @ (b' ' | b'#'), after @ ..]
            | [b'$', byte @ b'$', after @ ..]
            | [byte, after @ ..] => (Some(*byte), after),
        };
        match (byte, names.last_mut()) {
            (Some(byte), Some(name)) => name.push(byte),
            _ => names.push(Vec::new()),
        }
        rest = after;
    }
    let names = names.into_iter().filter(|name| !name.is_empty());
    names.map(|name| OsString::from_vec(name).into()).collect()
}

#[test]
fn a_rule_gives_its_files_whatever_their_names() {
    let rule = b"a.o: ../a.c it's\\ &\\#.h \\\n  $$x.h\nit's.h:\n";
    assert_eq!(
        prerequisites(rule),
        ["../a.c", "it's &#.h", "$x.h"].map(PathBuf::from)
    );
}
