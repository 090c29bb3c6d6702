//! Which file holds a worktree's pins. A file is named after the path that its
//! worktree had, and belongs to the identity in it. After a move the two
//! disagree: the file is a stray, until the worktree's pins are next written.

use std::cell::Cell;
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_worktree::{Workspace, Worktree};

use super::Pins;
use crate::{Error, Result};

const FORMAT: u32 = 1;

/// The files that the worktree at their name does not own.
struct Strays(Vec<Stray>);

struct Stray {
    file: Utf8PathBuf,
    /// `None` when it cannot be read.
    pins: Option<Pins>,
}

/// A worktree's own pins, wherever they are filed.
pub(super) fn read(workspace: &Workspace, worktree: &Worktree) -> Result<Option<Pins>> {
    let own_file = file_of(workspace, worktree, "json");
    let read_own = || {
        let pins = read_file(&own_file)?;
        Ok(pins.filter(|pins| pins.belong_to(workspace, worktree, &own_file)))
    };
    if let own @ (Err(_) | Ok(Some(_))) = read_own() {
        return own;
    }
    // One look serves every worktree of a listing, unless a file has changed since.
    let is_fresh = Cell::new(false);
    let strays = workspace.memo(|| {
        is_fresh.set(true);
        Strays::find(workspace)
    });
    let found = match strays.file_of(workspace, worktree) {
        Ok(None) if !is_fresh.get() => return Ok(None),
        Ok(None) => Ok(None),
        Ok(Some(stray)) if read_file(&stray.file).is_ok_and(|now| now == stray.pins) => {
            return Ok(stray.pins.clone());
        }
        _ => (Strays::find(workspace).file_of(workspace, worktree))
            .map(|stray| stray.and_then(|stray| stray.pins.clone())),
    };
    // Another process may have filed them anew meanwhile.
    read_own()?.map_or(found, |own| Ok(Some(own)))
}

/// Files the pins under the worktree's present path. The caller holds the lock.
pub(super) fn write(workspace: &Workspace, worktree: &Worktree, pins: &Pins) -> Result<()> {
    let own_file = file_of(workspace, worktree, "json");
    if let Ok(Some(other)) = read_file(&own_file)
        && !other.belong_to(workspace, worktree, &own_file)
    {
        set_aside(&own_file, &other)?;
    }
    hlsl_fs::write_state(&own_file, FORMAT, pins)?;
    for Stray { file, pins } in Strays::find(workspace).0 {
        if file != own_file && pins.is_some_and(|it| it.belong_to(workspace, worktree, &file)) {
            fs_err::remove_file(file).map_err(hlsl_fs::Error::from)?;
        }
    }
    Ok(())
}

/// Deletes the file at a removed worktree's name, unless it is that of one
/// which had the path earlier. The caller holds the lock.
pub(super) fn delete(workspace: &Workspace, removed: &Worktree) -> Result<()> {
    let file = file_of(workspace, removed, "json");
    let pins = read_file(&file).ok().flatten();
    let owner = pins.and_then(|pins| pins.owner(workspace, &file, None));
    if file.exists() && owner.is_none_or(|owner| owner.path() == removed.path()) {
        fs_err::remove_file(file).map_err(hlsl_fs::Error::from)?;
    }
    Ok(())
}

pub(super) fn file_of(workspace: &Workspace, worktree: &Worktree, extension: &str) -> Utf8PathBuf {
    let key = workspace.key(worktree.path());
    (workspace.state_dir()).join(format!("pins/{key}.{extension}"))
}

/// The path that a file is named after. It is wrong for a path with a `%` in
/// it, whose worktree is then found by its identity.
pub(super) fn path_in_name(workspace: &Workspace, file: &Utf8Path) -> Utf8PathBuf {
    let key = file.file_stem().unwrap_or_default();
    workspace.root().join(key.replace('%', "/"))
}

pub(super) fn all_files(workspace: &Workspace, extension: &str) -> Vec<Utf8PathBuf> {
    let entries = workspace.state_dir().join("pins").read_dir_utf8();
    let files = entries.into_iter().flatten().flatten();
    let mut files: Vec<_> = files.map(|entry| entry.into_path()).collect();
    files.retain(|file| file.extension() == Some(extension));
    files.sort_unstable_by(|a, b| a.as_str().cmp(b.as_str()));
    files
}

pub(super) fn written(file: &Utf8Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

fn read_file(file: &Utf8Path) -> Result<Option<Pins>> {
    let pins: Option<Pins> = hlsl_fs::read_state(file, FORMAT)?;
    Ok(pins.map(|pins| Pins {
        written: written(file),
        ..pins
    }))
}

/// Its worktree may be out of sight for now, so the file is kept in any case.
fn set_aside(file: &Utf8Path, pins: &Pins) -> Result<()> {
    let tokens = pins.identity.iter().chain(&pins.birth);
    let letters = tokens.flat_map(|token| token.chars().filter(char::is_ascii_alphanumeric));
    let name = format!("moved-{}.json", String::from_iter(letters.take(64)));
    Ok(hlsl_fs::rename(file, file.with_file_name(name)).map_err(hlsl_fs::Error::from)?)
}

impl Pins {
    fn owner(
        &self,
        workspace: &Workspace,
        file: &Utf8Path,
        asker: Option<&Worktree>,
    ) -> Option<Worktree> {
        let was_at = match asker.filter(|it| file_of(workspace, it, "json") == file) {
            Some(asker) => asker.path().into(),
            None => path_in_name(workspace, file),
        };
        workspace.follow(
            &was_at,
            self.identity.as_ref()?,
            self.birth.as_deref(),
            asker,
        )
    }

    fn belong_to(&self, workspace: &Workspace, worktree: &Worktree, file: &Utf8Path) -> bool {
        if self.identity != worktree.identity() {
            return false;
        }
        let is_plain_case = self.birth.is_none() && file_of(workspace, worktree, "json") == file;
        let owner = || self.owner(workspace, file, Some(worktree));
        is_plain_case || owner().is_some_and(|owner| owner.path() == worktree.path())
    }
}

impl Strays {
    fn find(workspace: &Workspace) -> Self {
        let stray = |file: &Utf8PathBuf| {
            let pins = read_file(file).ok().flatten();
            let is_at_home = match (workspace.at(&path_in_name(workspace, file)), &pins) {
                (Some(worktree), Some(pins)) => pins.belong_to(workspace, worktree, file),
                // That worktree reports it.
                (there, _) => there.is_some(),
            };
            let file = file.clone();
            (!is_at_home).then_some(Stray { file, pins })
        };
        loop {
            let files = all_files(workspace, "json");
            let strays = files.iter().filter_map(stray).collect();
            // A file that was set aside meanwhile would be missed.
            if files.is_empty() || files == all_files(workspace, "json") {
                return Self(strays);
            }
        }
    }

    /// Refuses when a file may be the worktree's, and none surely is.
    fn file_of(&self, workspace: &Workspace, worktree: &Worktree) -> Result<Option<&Stray>> {
        // Whoever writes pins gives their worktree an identity.
        let Some(identity) = self.0.first().and_then(|_| worktree.identity()) else {
            return Ok(None);
        };
        let (mut own, mut unclear) = (Vec::new(), None);
        for stray @ Stray { file, pins } in &self.0 {
            match pins {
                Some(pins) if pins.identity.as_ref() != Some(&identity) => {}
                Some(pins) => match pins.owner(workspace, file, Some(worktree)) {
                    Some(owner) if owner.path() == worktree.path() => own.push(stray),
                    Some(_) => {}
                    None => unclear = Some(file),
                },
                None => unclear = Some(file),
            }
        }
        match (
            own.into_iter().max_by_key(|stray| written(&stray.file)),
            unclear,
        ) {
            (Some(newest), _) => Ok(Some(newest)),
            (None, Some(file)) => Err(Error::UnclearPins {
                worktree: worktree.path().into(),
                file: file.clone(),
            }),
            (None, None) => Ok(None),
        }
    }
}
