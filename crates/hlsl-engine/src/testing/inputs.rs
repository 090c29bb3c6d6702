//! What tests read as they run. If that changes, some results are of the old
//! files and some of the new.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::{Changes, Watch};
use hlsl_triage::Report;

use super::Selected;
use super::built::BuiltTests;
use crate::{Error, Result};

/// What a test of LLVM or DXC reads in its own directory, by their conventions.
const BESIDE_A_TEST: [&str; 2] = ["Inputs", "lit.local.cfg"];

pub(super) struct TestInputs {
    watch: Watch,
    /// The distribution's programs. They may be hard links, whose times of change
    /// move when the tree's own names for them go.
    programs: Vec<(Utf8PathBuf, Option<SystemTime>)>,
    /// Whether only some of the watched tests are run.
    is_partial: bool,
}

impl TestInputs {
    pub(super) fn watch(tests: &BuiltTests) -> Self {
        let (project, mut paths) = (tests.project, Vec::new());
        match tests.selected {
            _ if tests.options.updates_tests() => {}
            Selected::Paths(own) => {
                let dirs = own
                    .iter()
                    .filter(|it| it.is_file())
                    .filter_map(|it| it.parent());
                paths.extend(dirs.flat_map(|dir| BESIDE_A_TEST.map(|name| dir.join(name))));
                paths.extend_from_slice(own);
            }
            Selected::Offload(..) => paths.push(project.offload_or_target().path().join("test")),
        }
        if let Selected::Offload(..) = tests.selected {
            paths.extend(project.golden.iter().map(|it| it.path().into()));
        }
        // Unlike a distribution, a DXC can be rebuilt under a running test.
        let uses_dxc = tests.suites.iter().any(|suite| suite.needs_dxc());
        if let Some(dxc) = project.dxc.as_ref().filter(|_| uses_dxc) {
            let library = format!("{DLL_PREFIX}dxcompiler{DLL_SUFFIX}");
            let files = [
                format!("dxc{EXE_SUFFIX}"),
                format!("dxv{EXE_SUFFIX}"),
                format!("../lib/{library}"),
                library,
            ];
            paths.extend(files.map(|file| dxc.bin_dir.join(file)));
        }
        let bin = project
            .llvm
            .iter()
            .flat_map(|it| it.prefix().join("bin").read_dir_utf8());
        let programs = bin
            .flatten()
            .flatten()
            .map(|it| (it.path().into(), modified(it.path())));
        Self {
            watch: Watch::new(paths),
            programs: programs.collect(),
            is_partial: matches!(tests.selected, Selected::Offload(_, it) if !it.is_everything()),
        }
    }

    pub(super) fn check_unchanged(&self, report: &Report) -> Result<()> {
        let is_other_test = |file: &Utf8PathBuf| {
            let ran = || report.tests().iter().any(|it| file.ends_with(it.name()));
            self.is_partial && file.extension() == Some("test") && !ran()
        };
        let changes = self.watch.changes();
        let relevant = changes.files().iter().filter(|file| !is_other_test(file));
        let rewritten = self
            .programs
            .iter()
            .filter(|(file, time)| modified(file) != *time);
        match Changes::from_iter(relevant.chain(rewritten.map(|it| &it.0)).cloned()) {
            none if none.is_empty() => Ok(()),
            changes => Err(Error::TestsChanged(changes)),
        }
    }
}

fn modified(file: &Utf8Path) -> Option<SystemTime> {
    file.metadata().and_then(|it| it.modified()).ok()
}
