//! What goes around the steps of one tree: submodules, the compiler cache, pins.

use hlsl_build::cache::Tally;
use hlsl_build::{Cause, Configuration, Placeholder, Refresh, Step, StepKind, TemplateName};
use hlsl_resolve::{PinChange, Pins};
use hlsl_worktree::Worktree;

use crate::executor::Executor;
use crate::project::Job;
use crate::{Error, Event, Result, shell_words, vulkan};

impl Executor<'_> {
    /// Runs steps of the job's tree, whose lock is held.
    pub(super) fn carry_out(
        &self,
        job: &Job,
        with: &Configuration,
        steps: Vec<Step>,
    ) -> Result<()> {
        if steps.iter().any(|step| step.kind() == StepKind::Configure) {
            self.before_configure(job)?;
        }
        steps.into_iter().try_for_each(|step| match step.kind() {
            _ if self.is_preview() => self.run(step, &self.ctx.env),
            StepKind::Configure | StepKind::Build | StepKind::Install => {
                self.compile(job, with, step)
            }
            _ => self.run(step, &self.ctx.env),
        })
    }

    /// Runs a step that may start the compiler.
    fn compile(&self, job: &Job, configuration: &Configuration, step: Step) -> Result<()> {
        let ctx = self.ctx;
        let mut env = match step.argv().iter().any(|it| it.starts_with("check-")) {
            true => vulkan::check_environment(ctx),
            false => vulkan::build_environment(ctx).clone(),
        };
        if step.kind() == StepKind::Build && ctx.terminal.colours {
            // Ninja strips the compilers' colours when it writes to a pipe.
            env.set("CLICOLOR_FORCE", "1");
        }
        // Progress is read from the usual form of the status line.
        env.remove("NINJA_STATUS");
        let asked = job.users_configuration(ctx)?;
        let cache = ctx.compiler_cache(asked.arguments())?;
        let launcher = job
            .launcher(ctx, &cache, asked.arguments())?
            .with_budget(ctx.budget()?);
        launcher.install()?;
        if let (Some(own), StepKind::Configure) = (cache.own_launcher(), step.kind()) {
            ctx.note(format!(
                "your launcher ({own}) is used, and hd's cache settings are not"
            ));
        }
        let tally = Tally::start(job.tree.dir());
        ctx.within_budget(job.tree.dir(), || self.run(step, &env))
            .map_err(|error| blame_memory(error, job, configuration))?;
        if let Some(compiles) = tally.finish() {
            ctx.emit(Event::Compiled(&compiles));
        }
        Ok(())
    }

    fn before_configure(&self, job: &Job) -> Result<()> {
        let ctx = self.ctx;
        for worktree in std::iter::once(&job.worktree).chain(&job.companions) {
            if !worktree.missing_submodules()?.is_empty() {
                let fill = || Ok(worktree.fill_submodules_until(&ctx.env, &ctx.cancel)?);
                self.step(format!("fill the submodules of {}", worktree.path()), fill)?;
            }
        }
        let mut asked = job.users_configuration(ctx)?;
        if !job.is_for_distribution {
            (asked.use_local_programs(&job.values, &ctx.env).iter()).for_each(|it| ctx.note(it));
        }
        let forgotten = job.tree.remembered()?;
        if job.refresh == Refresh::Fresh && !forgotten.is_empty() {
            let words = shell_words(forgotten);
            ctx.note(format!(
                "a fresh tree forgets its extra CMake arguments: {words}"
            ));
        }
        if job.template == TemplateName::Llvm
            && let Some(held) = job.tree.offload_checkout()?
            && let Some(wanted) = job.values.get(Placeholder::OffloadSrc)
            && held != wanted
        {
            ctx.note(format!(
                "{wanted} displaces {held} from {}, which holds one offload worktree at a time",
                job.tree.dir()
            ));
        }
        Ok(())
    }

    /// Stores changes to the pins of `target`.
    pub(crate) fn pin(&self, target: &Worktree, changes: &[PinChange]) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let describe = |change: &PinChange| match change.pin() {
            Some(pin) => format!("pin {} = {pin}", change.key()),
            None => format!("forget the {} pin", change.key()),
        };
        let described = Vec::from_iter(changes.iter().map(describe)).join(", ");
        self.step(format!("{described} for {}", target.name()), || {
            Ok(Pins::update(self.ctx.workspace()?, target, changes)?)
        })
    }

    /// Points clangd at the job's tree. `guest` is an offload worktree built in it.
    pub(super) fn link_database(&self, job: &Job, guest: Option<&Worktree>) -> Result<()> {
        let (ctx, guest) = (self.ctx, guest.filter(|&guest| *guest != job.worktree));
        let worktrees = std::iter::once(&job.worktree).chain(guest);
        for worktree in worktrees.filter(|_| job.profile.is_none()) {
            let step = ctx.ask_planner(&job.tree, |it| Ok(it.link_database(worktree.path())))?;
            let Some(step) = step else { continue };
            self.hide_products(worktree)?;
            // Windows lets few users make links, and a build does not need this one.
            if let Err(error) = self.run(step, &self.ctx.env) {
                self.check_not_cancelled()?;
                ctx.warn(format!("clangd will not find this build: {error}"));
            }
        }
        Ok(())
    }
}

fn blame_memory(error: Error, job: &Job, configuration: &Configuration) -> Error {
    let Error::Build(failure) = &error else {
        return error;
    };
    let Some(Cause::OutOfMemory(killed)) = failure.cause() else {
        return error;
    };
    let links = configuration.arguments().value("LLVM_PARALLEL_LINK_JOBS");
    let can_lower = links.is_some_and(|it| it != "1") && job.template != TemplateName::LlvmDist;
    Error::OutOfMemory {
        job: killed,
        dir: job.tree.dir().into(),
        parallel_links: can_lower.then(|| (job.worktree.name().into(), job.profile.clone()).into()),
    }
}
