use std::collections::HashSet;

use super::{Store, TESTS_FILE, file_names};
use crate::{Error, Result, RunState};

impl Store {
    /// Deletes the oldest runs past the [limits](Store::with_limits), and
    /// returns their ids. These stay regardless: named runs, running ones, the
    /// newest, and the latest complete run of each worktree that still exists.
    ///
    /// While a name cannot be read nothing is deleted, for its run is unknown.
    pub fn prune(&self) -> Result<Vec<u64>> {
        let _lock = self.lock()?;
        let names = self.names()?;
        let named: HashSet<u64> = names
            .iter()
            .map(|name| self.id_named(name))
            .collect::<Result<_>>()?;
        let ids = self.ids()?;
        let mut bytes = 0;
        let unnamed = ids.iter().filter(|id| !named.contains(id)).enumerate();
        let mut excess: HashSet<u64> = unnamed
            .filter_map(|(newer, &id)| {
                let tests = self.run_dir(id).join(TESTS_FILE).metadata();
                bytes += tests.map_or(0, |file| file.len());
                (newer > 0 && (newer >= self.most_runs || bytes > self.most_bytes)).then_some(id)
            })
            .collect();
        if !excess.is_empty() {
            self.spare(&ids, &mut excess);
        }
        let mut pruned = Vec::from_iter(excess);
        pruned.sort_unstable();
        for &id in &pruned {
            hlsl_fs::remove_tree(&self.run_dir(id))?;
        }
        self.empty_trash()?;
        Ok(pruned)
    }

    fn spare(&self, ids: &[u64], excess: &mut HashSet<u64>) {
        let mut worktrees = HashSet::new();
        for &id in ids {
            let spared = match self.run(id) {
                Ok(run) if run.state() == RunState::Complete => {
                    worktrees.insert(run.worktree().to_owned()) && run.worktree().exists()
                }
                Err(Error::Fs(hlsl_fs::Error::NewerFormat { .. })) => true,
                _ => self.is_running(id),
            };
            if spared {
                excess.remove(&id);
            }
        }
    }

    /// Finishes what a killed prune began.
    fn empty_trash(&self) -> Result<()> {
        for name in file_names(&self.dir)? {
            if let Some(id) = name.strip_prefix(".hd-trash-") {
                let dir = self.dir.join(id);
                if !dir.exists() {
                    hlsl_fs::remove_tree(&dir)?;
                }
            }
        }
        Ok(())
    }
}
