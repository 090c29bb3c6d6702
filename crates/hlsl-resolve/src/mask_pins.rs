//! The pins that the `mask` tasks wrote. They are read, and never edited.

use std::collections::BTreeMap;

use camino::Utf8Path;
use hlsl_worktree::{Workspace, Worktree};

use crate::{Key, Pin, Result};

pub(crate) fn read(
    file: &Utf8Path,
    workspace: &Workspace,
    worktree: &Worktree,
) -> Result<BTreeMap<Key, Pin>> {
    let mut pins = BTreeMap::new();
    let Some(text) = hlsl_fs::read_text(file)? else {
        return Ok(pins);
    };
    let written = file.metadata().and_then(|file| file.modified()).ok();
    if written
        .zip(worktree.created())
        .is_some_and(|(written, created)| written < created)
    {
        return Ok(pins);
    }
    for (name, value) in text.lines().filter_map(|line| line.split_once('=')) {
        let variable = format!("HLSL_{name}");
        let Some(&key) = Key::ALL.iter().find(|key| key.variable() == variable) else {
            continue;
        };
        match value {
            "" => pins.remove(&key),
            _ => pins.insert(key, pin(workspace, value)),
        };
    }
    Ok(pins)
}

fn pin(workspace: &Workspace, value: &str) -> Pin {
    match value.strip_prefix("./") {
        Some(relative) => Pin::path(workspace, relative.into()),
        None if Utf8Path::new(value).is_absolute() => Pin::path(workspace, value.into()),
        None => Pin::Text(value.into()),
    }
}
