//! Carrying a plan out, and checking the result.

use hlsl_worktree::Worktree;

use crate::config::{self, Config};
use crate::exclude::{LEFTOVERS, reveal_back_ends};
use crate::git::Git;
use crate::gitignore::{self, Gitignore};
use crate::index_lock::IndexLock;
use crate::plan::Action;
use crate::{Error, Indexer, Observer, Origin, Plan, Report, Result, Start, back_ends, program};

impl Indexer<'_> {
    /// Creates or refreshes the index, and checks it. It locks the worktree's
    /// index, and plans after any wait. After a kill at any moment,
    /// the next call mends what was left.
    pub fn update(
        &self,
        worktree: &Worktree,
        start: Start,
        observer: &dyn Observer,
    ) -> Result<Report> {
        let lock = IndexLock::take(worktree, observer)?;
        self.program.wait_until_idle(worktree, observer)?;
        let attempt = || {
            let plan = self.decide(worktree, start, false)?;
            self.carry_out(&plan, worktree, &lock, observer)
                .map(|()| plan)
        };
        let plan = match (attempt(), start) {
            // The sibling began a rebuild after it was chosen.
            (Err(Error::UnusableSeed { .. }), Start::Best) => attempt()?,
            (outcome, _) => outcome?,
        };
        let mut report = self.verify(worktree, &plan.config, &lock)?;
        for step in plan.steps {
            match step.action {
                Action::Init => report.origin = Origin::Built,
                Action::Seed(seed) => {
                    report.origin = Origin::Seeded;
                    report.seeded_from = Some(seed.path().into());
                }
                _ => {}
            }
        }
        Ok(report)
    }

    fn carry_out(
        &self,
        plan: &Plan,
        worktree: &Worktree,
        lock: &IndexLock,
        observer: &dyn Observer,
    ) -> Result<()> {
        let program = &self.program;
        let database = program.database(worktree);
        let gitignore = || Gitignore::read(worktree, &program.env);
        for step in &plan.steps {
            if observer.is_interrupted() {
                return Err(Error::Interrupted);
            }
            observer.step(step);
            match &step.action {
                Action::Exclude => {
                    let index = format!("/{}/", program.dir_name);
                    worktree.exclude(&[&index, &format!("/{}", config::FILE_NAME), LEFTOVERS])?;
                }
                Action::WriteConfig => plan.config.write()?,
                Action::Reveal => reveal_back_ends(worktree)?,
                Action::HideBlock => gitignore()?.hide(None, lock)?,
                Action::RestoreGitignore => gitignore()?.restore(lock)?,
                Action::Seed(seed) => {
                    let wanted = self.wanted(&plan.config, false);
                    let copied = database.copy_from(&program.database(seed), &wanted)?;
                    let path = seed.path().into();
                    copied.map_err(|defect| Error::UnusableSeed { path, defect })?;
                }
                Action::Init => {
                    database.discard()?;
                    program.run("init", worktree, lock, observer)?;
                }
                Action::Sync => {
                    program.wait_until_idle(worktree, observer)?;
                    program.run("sync", worktree, lock, observer)?;
                }
            }
        }
        Ok(())
    }

    /// CodeGraph exits 0 after a failed `init`, and after syncing the index of a
    /// parent directory.
    fn verify(&self, worktree: &Worktree, config: &Config, lock: &IndexLock) -> Result<Report> {
        let (path, env) = (worktree.path().to_owned(), &self.program.env);
        let database = self.program.database(worktree);
        let files = match database.files(&self.wanted(config, false))? {
            Ok(files) => files,
            Err(defect) => return Err(Error::UnusableResult { path, defect }),
        };
        let status = self.program.status(worktree, lock)?;
        let found = hlsl_fs::resolve_path(&status.project_path);
        if found != path {
            return Err(Error::ForeignIndex { path, found });
        }
        Ok(Report {
            index: self.program.dir(worktree),
            origin: Origin::Refreshed,
            seeded_from: None,
            bytes: database.bytes(),
            files: files.len(),
            back_end_files: back_ends::count(&Git { worktree, env }, &config.scope, &files)?,
            symbols: status.node_count,
            own_scope: config.state == config::State::UsersOwn,
            gitignore: gitignore::status(worktree, env)?,
            warnings: program::warnings(lock)?,
        })
    }
}
