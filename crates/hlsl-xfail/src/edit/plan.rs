use camino::{Utf8Path, Utf8PathBuf};
use similar::TextDiff;

use crate::{Error, Result, Test};

/// The change to one file.
#[derive(Clone, Debug)]
pub struct Edit {
    path: Utf8PathBuf,
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Edit {
    /// The file.
    pub fn path(&self) -> &Utf8Path {
        &self.path
    }

    /// Its contents when it was read.
    pub fn before(&self) -> &[u8] {
        &self.before
    }

    /// Its contents afterwards.
    pub fn after(&self) -> &[u8] {
        &self.after
    }

    /// A unified diff to read. Bytes that are not UTF-8 show as U+FFFD.
    pub fn diff(&self) -> String {
        let [before, after] = [&self.before, &self.after].map(|b| String::from_utf8_lossy(b));
        let path = self.path.as_str();
        let diff = TextDiff::from_lines(&*before, &*after);
        diff.unified_diff().header(path, path).to_string()
    }
}

/// Edits that have not been written yet.
#[derive(Clone, Debug, Default)]
#[must_use = "nothing is written until it is applied"]
pub struct Plan {
    edits: Vec<Edit>,
}

impl Plan {
    pub(crate) fn push(&mut self, test: &Test, after: Vec<u8>) {
        let before = &test.script().bytes;
        if *before != after {
            let (path, before) = (test.path().into(), before.clone());
            self.edits.push(Edit {
                path,
                before,
                after,
            });
        }
    }

    /// One for each file that changes.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// Writes the files, each whole or not at all, and says how many.
    ///
    /// If one is read-only or has changed since it was read, none is written.
    /// One that already has its new contents is passed over. If a write fails,
    /// the files before it are put back, as far as that can be done.
    pub fn apply(&self) -> Result<usize> {
        let mut due = Vec::new();
        for edit in &self.edits {
            let now = crate::suite::read(&edit.path)?;
            let path = edit.path.clone();
            if now == edit.after {
                continue;
            } else if now != edit.before {
                return Err(Error::Changed { path });
            } else if fs_err::metadata(&path)?.permissions().readonly() {
                return Err(Error::ReadOnly { path });
            }
            due.push(edit);
        }
        for (index, edit) in due.iter().enumerate() {
            if let Err(error) = hlsl_fs::replace(&edit.path, &edit.after) {
                for written in &due[..index] {
                    // The first error is the one that explains the others.
                    let _ = hlsl_fs::replace(&written.path, &written.before);
                }
                return Err(error.into());
            }
        }
        Ok(due.len())
    }
}
