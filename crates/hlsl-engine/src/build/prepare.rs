//! From a project to its main tree, locked and configured.

use camino::Utf8PathBuf;
use hlsl_build::{BuiltFrom, Changes, Configuration, Refresh, TreeLock};

use super::prerequisites::use_disassembler;
use super::{Need, Purpose, suite_needs};
use crate::Result;
use crate::executor::Executor;
use crate::project::{Job, Llvm, Project, SuiteUse};

/// How often a project is built before giving up on sources that keep changing.
const MOST_ROUNDS: usize = 3;

/// Whether Ninja may be left out. Whoever names targets wants it run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Skip {
    Never,
    IfKnownBuilt,
}

/// A configured tree. It is locked, and what it builds against stays, while this lives.
pub(crate) struct Prepared {
    /// The main job, as it was configured.
    job: Job,
    configuration: Configuration,
    /// The sources of each tree that has been brought up to date.
    pub built: Vec<BuiltFrom>,
    _locks: Vec<TreeLock>,
}

impl Prepared {
    /// The sources that have changed since they were built.
    pub(crate) fn changes(&self) -> Result<Changes> {
        changes_of(&self.built)
    }
}

fn changes_of(trees: &[BuiltFrom]) -> Result<Changes> {
    let mut files = Vec::new();
    for built in trees {
        files.extend_from_slice(built.changes()?.files());
    }
    Ok(Changes::from_iter(files))
}

impl Executor<'_> {
    /// Brings the prerequisites as far as needed, then locks and configures the main tree.
    pub(crate) fn prepare(&self, project: &Project, dxc: Need, llvm: Need) -> Result<Prepared> {
        let (ctx, main) = (self.ctx, &project.main);
        if dxc == Need::UpToDate {
            self.note_unmanaged(project)?;
        }
        let (mut locks, mut built) = (Vec::new(), Vec::new());
        if let Some(job) = project.dxc_job() {
            locks.extend(self.provide_dxc(job, &project.target, dxc, &mut built)?);
        }
        if let Some(distribution) = &project.llvm {
            let mut distribution = distribution.clone();
            if let Llvm::Own(own) = &mut distribution {
                let mut wanted = main.users_configuration(ctx)?;
                own.needs_clang_tidy = wanted.take_clang_tidy_from(&own.prefix, &ctx.env);
            }
            locks.extend(self.provide_llvm(
                &distribution,
                Purpose::Prerequisite(llvm),
                &mut built,
            )?);
        }
        locks.extend(self.lock(&main.worktree, &main.tree)?);
        let main = &match project.suite_use {
            SuiteUse::None => suite_needs::leave_out_if_unmet(ctx, main)?,
            _ => main.clone(),
        };
        let configuration = main.configuration(ctx)?;
        let steps = ctx.ask_planner(&main.tree, |it| it.configure(&configuration, main.refresh))?;
        if !steps.is_empty() {
            project.notes.iter().for_each(|note| ctx.note(note));
        }
        self.carry_out(main, &configuration, steps)?;
        self.pin(&project.target, &main.pins)?;
        let guest = project.offload.as_ref().filter(|&it| *it == project.target);
        self.link_database(main, guest)?;
        Ok(Prepared {
            job: main.clone(),
            configuration,
            built,
            _locks: locks,
        })
    }

    /// Brings the prerequisites and the main tree's `targets` up to date. A
    /// prerequisite may be edited while a later tree builds, and then all go again.
    pub(crate) fn build(
        &self,
        project: &Project,
        mut dxc: Need,
        skip: Skip,
        targets: impl Fn() -> Result<Vec<String>>,
    ) -> Result<Prepared> {
        let (mut project, mut round) = (project.clone(), 1);
        loop {
            let lacks_dxc = |dxc| dxc != Need::UpToDate && use_disassembler(&project, &targets);
            if lacks_dxc(dxc) {
                dxc = Need::UpToDate;
            }
            let mut prepared = self.prepare(&project, dxc, Need::UpToDate)?;
            // The configure has brought the target, and a DXC is locked before this tree.
            if lacks_dxc(dxc) {
                project.main.refresh = Refresh::IfStale;
                continue;
            }
            let (main, wanted) = (&prepared.job, targets()?);
            let may_skip = skip == Skip::IfKnownBuilt && !self.is_preview();
            let known = may_skip.then(|| main.tree.known_built(&wanted));
            if let Some(built) = known.transpose()?.flatten() {
                prepared.built.push(built);
            } else {
                let step = (self.ctx).ask_planner(&main.tree, |it| Ok(it.build(&wanted)))?;
                self.carry_out(main, &prepared.configuration, vec![step])?;
                if !self.is_preview() {
                    prepared.built.push(main.tree.just_built_from()?);
                }
            }
            // A test that was edited meanwhile may call another program.
            let changed_tests = (targets()? != wanted).then(|| main.worktree.path().into());
            if self.has_settled(main, &prepared.built, changed_tests, round)? {
                return Ok(prepared);
            }
            (project.main.refresh, round) = (Refresh::IfStale, round + 1);
        }
    }

    /// Brings a distribution up to date, for its own sake.
    pub(crate) fn build_distribution(&self, llvm: &Llvm) -> Result<()> {
        let (mut llvm, mut round) = (llvm.clone(), 1);
        loop {
            let mut built = Vec::new();
            let _lock = self.provide_llvm(&llvm, Purpose::AskedFor, &mut built)?;
            match &mut llvm {
                Llvm::Own(own) if !self.has_settled(own.job(), &built, None, round)? => {
                    (own.separate.refresh, round) = (Refresh::IfStale, round + 1);
                }
                _ => return Ok(()),
            }
        }
    }

    /// Whether all that was `built` for `job` is still what is on disk. After the
    /// last round, it is an error if not.
    fn has_settled(
        &self,
        job: &Job,
        built: &[BuiltFrom],
        also: Option<Utf8PathBuf>,
        round: usize,
    ) -> Result<bool> {
        let changes = Changes::from_iter(changes_of(built)?.files().iter().cloned().chain(also));
        if changes.is_empty() {
            return Ok(true);
        } else if round == MOST_ROUNDS {
            let dir = job.tree.dir().into();
            return Err(hlsl_build::Error::KeepsChanging { dir, changes }.into());
        }
        (self.ctx).note(format!(
            "{changes} changed meanwhile, so the build goes again"
        ));
        Ok(false)
    }

    /// A directory inside a worktree looks as if it followed that worktree's sources.
    fn note_unmanaged(&self, project: &Project) -> Result<()> {
        let dxc = project.dxc.iter().filter(|it| it.job.is_none());
        let llvm = (project.llvm.iter()).filter(|it| matches!(it, Llvm::Outside { .. }));
        for dir in dxc.map(|it| &*it.bin_dir).chain(llvm.map(Llvm::prefix)) {
            if let Some(maker) = self.ctx.workspace()?.containing(dir) {
                let name = maker.name();
                self.ctx.note(format!(
                    "{dir} is used as it is, whatever has changed in {name}; name that \
                     worktree to keep it up to date"
                ));
            }
        }
        Ok(())
    }
}
