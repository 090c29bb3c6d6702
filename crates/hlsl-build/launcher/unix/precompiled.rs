//! Clang's precompiled headers, which hold their tree's paths and so cannot be shared.
//!
//! Each tree makes its own, outside the cache. The cache is shown a compile
//! without the precompiled file; CMake also includes that file's source, so the
//! key still covers every header. Only the real compiler gets the file back, and
//! only while all that went into it is unchanged.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::edits::Guard;
use crate::compile::{Attempt, Compile};
use crate::tree::with_suffix;

const OPTION: [&str; 3] = ["-Xclang", "-include-pch", "-Xclang"];

/// Beside a precompiled header: a line for it and for each file that it holds.
const CONTENTS_SUFFIX: &str = ".contents";

pub(crate) fn is_made_by(compile: &Compile) -> bool {
    compile.has("-emit-pch")
}

/// Makes the header. One that was made during an edit gets no list of contents,
/// and so is never used.
pub(crate) fn make(compile: &Compile) -> io::Result<Attempt> {
    let guard = Guard::start(compile, None)?;
    let mut direct = compile.clone();
    direct.set("CCACHE_DISABLE", "1");
    let attempt = direct.attempt()?;
    if let Some((guard, header)) = guard.zip(compile.path_after("-o")) {
        let files = guard.files_read();
        let listed = files.iter().map(PathBuf::as_path).chain([header]);
        let contents = Vec::from_iter(listed.flat_map(line_of));
        if attempt.status.success() && !files.is_empty() && !guard.is_any_newer(&files) {
            std::fs::write(with_suffix(header, CONTENTS_SUFFIX), contents)?;
        }
        guard.finish();
    }
    Ok(attempt)
}

/// The header's own line is the last, so that a list which was cut short fails too.
pub(crate) fn is_current(header: &Path) -> bool {
    let contents = std::fs::read(with_suffix(header, CONTENTS_SUFFIX)).unwrap_or_default();
    let is_unchanged = |line: &[u8]| {
        let name = line.trim_ascii_end().splitn(2, |&byte| byte == b' ').nth(1);
        name.is_some_and(|name| line_of(OsStr::from_bytes(name).as_ref()) == line)
    };
    let mut lines = contents.split_inclusive(|&byte| byte == b'\n').rev();
    (lines.next()).is_some_and(|own| own.starts_with(state_of(header).as_bytes()))
        && lines.all(is_unchanged)
}

fn line_of(file: &Path) -> Vec<u8> {
    [
        state_of(file).as_bytes(),
        file.as_os_str().as_bytes(),
        b"\n",
    ]
    .concat()
}

/// Differs after any write to the file.
fn state_of(file: &Path) -> String {
    let state = |it: std::fs::Metadata| (it.ino(), it.len(), it.ctime(), it.ctime_nsec());
    let (inode, size, seconds, part) = file.metadata().map(state).unwrap_or_default();
    format!("{inode},{size},{seconds}.{part} ")
}

/// Takes the precompiled header out of a compile that includes its source too.
pub(crate) fn take_from(compile: &mut Compile) -> Option<PathBuf> {
    let at = compile.words.windows(4).position(|it| it[..3] == OPTION)?;
    let header = PathBuf::from(&compile.words[at + 3]);
    let source = header.with_extension("");
    (compile.words.iter()).find(|word| Path::new(word) == source)?;
    compile.words.drain(at..at + 4);
    Some(header)
}

pub(crate) fn give_to(compile: &mut Compile, header: &Path) -> io::Result<()> {
    compile.words.extend(OPTION.map(Into::into));
    compile.push(header);
    // The header names its files from the root. This is for `std::source_location`.
    let cwd = std::env::current_dir()?;
    let maps = compile.words.iter().filter_map(|word| {
        let map = word.to_str()?.strip_prefix("-fmacro-prefix-map=")?;
        Some(format!("-fmacro-prefix-map={}/{map}", cwd.display()).into())
    });
    compile.words.extend(Vec::from_iter(maps));
    Ok(())
}

/// Diagnostics as they would read without the header.
pub(crate) fn relative(diagnostics: &str) -> io::Result<String> {
    let cwd = std::env::current_dir()?;
    let cwd = cwd.display();
    let climbing = diagnostics.replace(&format!("{cwd}/../"), "../");
    Ok(climbing.replace(&format!("{cwd}/"), "./"))
}
