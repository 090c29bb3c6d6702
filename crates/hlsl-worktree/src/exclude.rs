//! Keeps `git status` clean through `info/exclude`, which is never committed.

use std::io::{Read, Write};

use camino::Utf8Path;
use gix::bstr::ByteSlice;

use crate::discover::STATE_DIR;
use crate::links::Links;
use crate::{Kind, Result, Workspace, Worktree, gitmodules};

impl Worktree {
    /// Adds gitignore patterns to the `info/exclude` that all worktrees of its
    /// repository share. Writes nothing when they are there already.
    pub fn exclude(&self, patterns: &[&str]) -> Result<()> {
        self.require_sound()?;
        add_patterns(&self.common_dir, patterns)
    }

    /// Excludes one path, absolute or relative to the worktree, taken
    /// literally. A path outside the worktree needs nothing.
    pub fn exclude_path(&self, path: &Utf8Path) -> Result<()> {
        match literal(&self.path, &self.path.join(path)) {
            Some(pattern) => self.exclude(&[&pattern]),
            None => Ok(()),
        }
    }
}

impl Workspace {
    /// Hides worktrees and our own files from whichever repository they lie in.
    pub(crate) fn exclude_own_files(&self) -> Result<()> {
        let mut patterns = vec![
            format!("/{STATE_DIR}"),
            "/.env".into(),
            "/.hd-tmp-*".into(),
            "/.hd-trash-*".into(),
        ];
        patterns.extend(Kind::ALL.map(|kind| format!("/{}.*/", kind.directory())));
        let submodules = gitmodules::read(self.root());
        for worktree in self.worktrees() {
            let parent = worktree.path.parent().unwrap_or(self.root());
            let in_root = parent == self.root();
            if in_root && worktree.suffix().is_some() {
                continue;
            }
            let is_submodule = |module: &gitmodules::Module| module.path == worktree.name;
            match self.containing(parent) {
                Some(outer) if outer.breakage.is_none() => outer.exclude_path(&worktree.path)?,
                _ if in_root && submodules.iter().any(is_submodule) => {}
                _ => patterns.extend(literal(self.root(), &worktree.path)),
            }
        }
        match Links::of(self.root()) {
            Some(links) if links.mutual => add_patterns(&links.common_dir, &patterns),
            _ => Ok(()),
        }
    }
}

/// The pattern that matches exactly `path` in the checkout at `top`.
fn literal(top: &Utf8Path, path: &Utf8Path) -> Option<String> {
    let inside = path.strip_prefix(top).ok()?;
    let mut pattern = String::new();
    for part in inside {
        pattern.push('/');
        for character in part.chars() {
            match character {
                '\\' | '*' | '?' | '[' | ' ' => pattern.extend(['\\', character]),
                // A pattern is one line.
                '\n' | '\r' => pattern.push('?'),
                _ => pattern.push(character),
            }
        }
    }
    (!pattern.is_empty()).then_some(pattern)
}

pub(crate) fn add_patterns(common_dir: &Utf8Path, patterns: &[impl AsRef<str>]) -> Result<()> {
    let path = common_dir.join("info/exclude");
    if absent_lines(&std::fs::read(&path).unwrap_or_default(), patterns).is_empty() {
        return Ok(());
    }
    fs_err::create_dir_all(common_dir.join("info"))?;
    let mut options = fs_err::OpenOptions::new();
    let mut file = options.read(true).append(true).create(true).open(path)?;
    file.file().lock()?;
    let mut present = Vec::new();
    file.read_to_end(&mut present)?;
    let mut addition = absent_lines(&present, patterns);
    if present.last().is_some_and(|last| *last != b'\n') {
        addition.insert(0, '\n');
    }
    Ok(file.write_all(addition.as_bytes())?)
}

fn absent_lines(present: &[u8], patterns: &[impl AsRef<str>]) -> String {
    let present: std::collections::HashSet<&[u8]> = present.lines().collect();
    let patterns = patterns.iter().map(AsRef::as_ref);
    patterns
        .filter(|pattern| !present.contains(pattern.as_bytes()))
        .flat_map(|pattern| [pattern, "\n"])
        .collect()
}
