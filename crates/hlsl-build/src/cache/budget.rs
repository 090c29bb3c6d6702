//! One limit on the compiles, links and tests of a whole machine.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Environment, Lock};

use super::DIRECTORY;
use super::launcher_settings::{HOLDER, MEMORY, SLOT, TURN};

/// The variables by which lit's runner learns of it.
pub(crate) const SLOTS_VARIABLE: &str = "HD_SLOTS";
const JOBS_VARIABLE: &str = "HD_SLOT_COUNT";

/// How many jobs may run at once, among all who use one directory. A
/// [`Launcher`](super::Launcher) holds a tree's compiles and links to it.
#[derive(Clone, Debug)]
pub struct Budget {
    pub(super) dir: Utf8PathBuf,
    pub(super) jobs: usize,
}

impl Budget {
    /// The budget whose locks are under `parent`. That may be in a home which several
    /// machines share. With 0 `jobs` there is no limit.
    pub fn new(parent: &Utf8Path, jobs: usize) -> Self {
        let host = sysinfo::System::host_name().unwrap_or_default();
        Self {
            dir: parent.join(format!("on-{host}")),
            jobs,
        }
    }

    /// How many jobs it allows.
    pub fn jobs(&self) -> usize {
        self.jobs
    }

    /// Has each test of a lit step that runs in `env` take a slot.
    pub fn apply(&self, env: &mut Environment) {
        if self.jobs > 0 {
            env.set(SLOTS_VARIABLE, &self.dir);
            env.set(JOBS_VARIABLE, self.jobs.to_string());
        }
    }

    /// If a job of the tree in `build_dir` is waiting now, the other trees that hold
    /// what it waits for.
    pub fn rivals_of(&self, build_dir: &Utf8Path) -> Vec<String> {
        let (own, mut rivals) = (hlsl_fs::resolve_path(build_dir), Vec::new());
        for kind in [SLOT, MEMORY] {
            if Lock::is_held_exclusively(&own.join(DIRECTORY).join(format!("{kind}{TURN}"))) {
                let slots = (0..).map(|index| self.dir.join(format!("{kind}-{index}")));
                let held = slots
                    .take_while(|it| it.exists())
                    .filter(|it| Lock::is_held_exclusively(it));
                let notes =
                    held.filter_map(|it| std::fs::read_to_string(format!("{it}{HOLDER}")).ok());
                rivals.extend(notes.filter_map(|it| it.lines().next().map(String::from)));
            }
        }
        rivals.retain(|it| *it != own);
        rivals.sort();
        rivals.dedup();
        rivals
    }
}
