use std::collections::{BTreeMap, HashSet};

use super::{Store, TESTS_FILE, file_names};
use crate::{Error, Result, Run, RunState};

impl Store {
    /// Deletes the oldest runs past the [limits](Store::with_limits), and
    /// returns their ids. These stay regardless: named runs, running ones, the
    /// newest, and the latest complete run of each worktree that still exists.
    /// Such a worktree's [red tests](crate::History::last_failures) are remembered.
    ///
    /// While a name cannot be read nothing is deleted, for its run is unknown.
    /// While a worktree's red tests cannot, its own runs stay. Both are errors.
    pub fn prune(&self) -> Result<Vec<u64>> {
        let _lock = self.lock()?;
        let mut named = HashSet::new();
        for name in self.names()? {
            named.extend(self.ids_named(&name)?);
        }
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
        let mut remembered = Ok(());
        if !excess.is_empty() {
            remembered = self.spare(&ids, &mut excess);
        }
        let mut pruned = Vec::from_iter(excess);
        pruned.sort_unstable();
        for &id in &pruned {
            hlsl_fs::remove_tree(&self.run_dir(id))?;
        }
        self.empty_trash()?;
        remembered.map(|()| pruned)
    }

    fn spare(&self, ids: &[u64], excess: &mut HashSet<u64>) -> Result<()> {
        let mut by_worktree: BTreeMap<_, Vec<Run>> = BTreeMap::new();
        for &id in ids {
            let run = self.run(id);
            let is_newer = matches!(run, Err(Error::Fs(hlsl_fs::Error::NewerFormat { .. })));
            if excess.contains(&id) && (is_newer || self.is_running(id)) {
                excess.remove(&id);
            }
            if let Ok(run) = run {
                let owner = (run.worktree().to_owned(), run.owner().identity.clone());
                by_worktree.entry(owner).or_default().push(run);
            }
        }
        let mut remembered = Ok(());
        for runs in by_worktree.values() {
            if self.locate(runs[0].owner()).is_some()
                && let Err(error) = self.spare_for_worktree(runs, excess)
            {
                runs.iter().for_each(|run| _ = excess.remove(&run.id));
                remembered = Err(error);
            }
        }
        remembered
    }

    /// `runs` are those of one worktree, newest first.
    fn spare_for_worktree(&self, runs: &[Run], excess: &mut HashSet<u64>) -> Result<()> {
        let in_state = |state| move |run: &Run| run.state() == state;
        // The heir must have ended, and so must every run before it.
        let running = runs.iter().rposition(in_state(RunState::Running));
        let newest_heir = running.map_or(0, |oldest| (oldest + 1).min(runs.len() - 1));
        let latest_complete = runs.iter().position(in_state(RunState::Complete));
        for spared in (0..=newest_heir).chain(latest_complete) {
            excess.remove(&runs[spared].id);
        }
        match runs.iter().position(|run| excess.contains(&run.id)) {
            Some(newest) => self.hand_down_red(&runs[newest - 1], &runs[newest..]),
            None => Ok(()),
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
