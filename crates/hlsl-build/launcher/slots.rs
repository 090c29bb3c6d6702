//! Takes a share of the machine's budget. A slot is a lock on a file, so a kill frees it.
//!
//! Whoever waits holds its tree's turn, and then the machine's. Each tree thus has one
//! place in the queue, however many jobs it has ready. `lit/runner.py` does the same.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::settings::{HOLDER, MEMORY, SLOT, TURN, key};
use crate::tree::{Tree, variable};

/// Gives the locks to hold while the job runs. Where they cannot be had, the build
/// goes on without.
pub(crate) fn take(tree: &Tree) -> Vec<File> {
    let number = |key| tree.value(key).parse().unwrap_or(0);
    // For a bare `ninja`.
    let chosen = variable("HLSL_JOB_BUDGET").and_then(|it| it.to_str()?.parse().ok());
    let budget: usize = chosen.unwrap_or(number(key::BUDGET));
    if budget == 0 || !tree.has(key::SLOTS) {
        return Vec::new();
    }
    // Memory comes first, so that no slot is held by someone who waits.
    let wanted = [
        (MEMORY, number(key::MEMORY), number(key::LINK_MEMORY)),
        (SLOT, budget, 1),
    ];
    let held = wanted.map(|(kind, all, needed)| gather(tree, kind, all, needed.min(all)));
    held.into_iter().flatten().flatten().collect()
}

fn gather(tree: &Tree, kind: &str, all: usize, needed: usize) -> io::Result<Vec<File>> {
    if needed == 0 {
        return Ok(Vec::new());
    }
    let (dir, turn) = (Path::new(tree.value(key::SLOTS)), format!("{kind}{TURN}"));
    std::fs::create_dir_all(dir)?;
    // Each size of budget has its own queue, or a small one would hold up the rest.
    let (trees_turn, machines_turn) = (
        open(&tree.file(&turn))?,
        open(&dir.join(format!("{all}-{turn}")))?,
    );
    trees_turn.lock()?;
    machines_turn.lock()?;
    let slots = (0..all).map(|index| {
        let name = format!("{kind}-{index}");
        Ok((open(&dir.join(&name))?, name))
    });
    let (mut others, mut held) = (slots.collect::<io::Result<Vec<_>>>()?, Vec::new());
    let start = Instant::now();
    loop {
        let mut index = 0;
        while index < others.len() && held.len() < needed {
            match others[index].0.try_lock() {
                Ok(()) => held.push(others.remove(index)),
                Err(TryLockError::WouldBlock) => index += 1,
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
        if held.len() == needed {
            break;
        }
        // A lock cannot be waited for among several. Hits in a cache are over in no time.
        let is_brief = start.elapsed() < Duration::from_millis(100);
        std::thread::sleep(Duration::from_millis(if is_brief { 1 } else { 4 }));
    }
    // First, so that another tree is ahead of this one's next job.
    drop(machines_turn);
    let note = format!("{}\n", tree.build().display());
    for (_, name) in &held {
        let holder = open(&dir.join(format!("{name}{HOLDER}")));
        let _ = holder.and_then(|mut it| it.write_all(note.as_bytes()));
    }
    Ok(Vec::from_iter(held.into_iter().map(|it| it.0)))
}

fn open(path: &Path) -> io::Result<File> {
    File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
}
