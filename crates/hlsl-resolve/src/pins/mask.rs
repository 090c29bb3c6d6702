//! The pins that the `mask` tasks wrote. They are read, and never edited. A
//! file names no identity, so it belongs to whichever worktree had its path
//! when it was written.

use std::collections::BTreeMap;
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_worktree::{Occupant, Workspace, Worktree};

use super::files::{all_files, file_of, path_in_name, written};
use crate::{Error, Key, Pin, Pins, Result};

/// The files whose worktree is not known to be at their name still.
struct Strays(Vec<(Utf8PathBuf, SystemTime, Occupant)>);

pub(super) fn read(workspace: &Workspace, worktree: &Worktree) -> Result<Pins> {
    let Some((file, when)) = find(workspace, worktree)? else {
        return Ok(Pins::default());
    };
    let text = hlsl_fs::read_text(&file)?.unwrap_or_default();
    Ok(Pins {
        pins: parse(workspace, &text),
        written: Some(when),
        ..Pins::default()
    })
}

fn find(workspace: &Workspace, worktree: &Worktree) -> Result<Option<(Utf8PathBuf, SystemTime)>> {
    let is_it = |occupant: &Occupant| matches!(occupant, Occupant::Known(it) if it.path() == worktree.path());
    let own_file = file_of(workspace, worktree, "env");
    let mut unclear = None;
    if let Some(when) = written(&own_file) {
        match workspace.occupant(worktree.path(), when) {
            occupant if is_it(&occupant) => return Ok(Some((own_file, when))),
            Occupant::Unclear => unclear = Some(&own_file),
            _ => {}
        }
    }
    let strays = workspace.memo(|| Strays::find(workspace));
    for (file, when, occupant) in &strays.0 {
        if is_it(occupant) {
            return Ok(written(file).map(|when| (file.clone(), when)));
        }
        let name = file.as_str().rsplit(['/', '\\', '%']).next();
        if !matches!(occupant, Occupant::Known(_))
            && name.is_some_and(|name| name.starts_with(worktree.kind().directory()))
            && workspace.may_have_moved_since(worktree, *when)
        {
            unclear = unclear.or(Some(file));
        }
    }
    match unclear {
        Some(file) => Err(Error::UnclearPins {
            worktree: worktree.path().into(),
            file: file.clone(),
        }),
        None => Ok(None),
    }
}

impl Strays {
    fn find(workspace: &Workspace) -> Self {
        let stray = |file: Utf8PathBuf| {
            let (path, when) = (path_in_name(workspace, &file), written(&file)?);
            match workspace.occupant(&path, when) {
                Occupant::Known(worktree) if worktree.path() == path => None,
                occupant => Some((file, when, occupant)),
            }
        };
        let files = all_files(workspace, "env");
        Self(files.into_iter().filter_map(stray).collect())
    }
}

fn parse(workspace: &Workspace, text: &str) -> BTreeMap<Key, Pin> {
    let mut pins = BTreeMap::new();
    let lines = text.split(['\r', '\n']);
    for (name, value) in lines.filter_map(|line| line.split_once('=')) {
        let (variable, value) = (format!("HLSL_{}", name.trim()), value.trim());
        let Some(&key) = Key::ALL.iter().find(|key| key.variable() == variable) else {
            continue;
        };
        match value {
            "" => pins.remove(&key),
            _ => pins.insert(key, pin(workspace, value)),
        };
    }
    pins
}

fn pin(workspace: &Workspace, value: &str) -> Pin {
    match value.strip_prefix("./") {
        Some(relative) => Pin::path(workspace, relative.into()),
        None if Utf8Path::new(value).is_absolute() => Pin::path(workspace, value.into()),
        None => Pin::Text(value.into()),
    }
}
