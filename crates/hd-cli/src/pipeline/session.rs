//! Takes the locks, in their order, and carries out the plans.

use std::io;
use std::num::NonZeroUsize;

use camino::Utf8Path;
use hlsl_build::{
    Configuration, Guard, Placeholder, Plan, Planner, Refresh, Runner, StepKind, TemplateName, Tree,
};
use hlsl_fs::Environment;
use hlsl_worktree::Worktree;

use crate::args::Run;
use crate::commands::{link, vulkan};
use crate::output::shell_line;
use crate::pipeline::prerequisites::check_outside;
use crate::pipeline::{Job, Llvm, Need, Project, caching};
use crate::{Context, Failure, Outcome};

/// What `hd` puts in a checkout. Other build directories ignore themselves.
const UNSEEN_BY_GIT: [&str; 4] = [
    "/build/",
    "/build-dist/",
    "/compile_commands.json",
    ".hd-trash-*",
];

pub struct Session<'a> {
    pub ctx: &'a Context<'a>,
    pub runner: Runner<'a>,
    /// What every program gets, with the Vulkan driver applied.
    pub env: Environment,
    pub args: Run,
    jobs: Option<NonZeroUsize>,
}

/// A configured tree. It is locked, and what it builds against stays, while this lives.
pub struct Prepared {
    pub configuration: Configuration,
    _guards: Vec<Guard>,
}

impl<'a> Session<'a> {
    pub fn new(ctx: &'a Context<'a>, args: &Run) -> Result<Self, Failure> {
        Ok(Self {
            ctx,
            runner: ctx.runner(args.dry),
            env: vulkan::environment(ctx, args.vk_driver.as_deref())?,
            args: args.clone(),
            jobs: args.jobs.or(ctx.settings()?.jobs),
        })
    }

    /// Plans for `tree`, with git's word on which files are tracked.
    pub fn plan<T>(
        &self,
        tree: &Tree,
        plan: impl FnOnce(Planner<'_>) -> hlsl_build::Result<T>,
    ) -> Result<T, Failure> {
        let workspace = self.ctx.workspace()?;
        let tracked = |dir: &Utf8Path| match [dir, tree.checkout()]
            .into_iter()
            .find_map(|path| workspace.checkout_holding(path))
        {
            Some(checkout) => checkout
                .has_tracked_files(dir, &self.ctx.env)
                .map_err(io::Error::other),
            None => Err(io::Error::other(format!(
                "{} has been removed",
                tree.checkout()
            ))),
        };
        Ok(plan(
            Planner::new(tree, &self.env, &tracked).with_jobs(self.jobs),
        )?)
    }

    /// Waits for a turn at `tree`, which builds `worktree`.
    pub fn lock(&self, worktree: &Worktree, tree: &Tree) -> Result<Guard, Failure> {
        if self.runner.rehearsed().is_none() {
            self.ctx.workspace()?.create_state_dir()?;
            worktree.exclude(&UNSEEN_BY_GIT)?;
        }
        let guard = self.runner.lock(tree)?;
        if !worktree.path().is_dir() {
            return Err(Failure::refused(
                "worktree",
                format!("{} has been removed", worktree.path()),
            ));
        }
        Ok(guard)
    }

    /// Brings the prerequisites as far as needed, then locks and configures the main tree.
    pub fn prepare(&self, project: &Project, dxc: Need, llvm: Need) -> Result<Prepared, Failure> {
        let main = &project.main;
        // Whatever would be refused is refused before hours of prerequisites.
        let configuration = main.configuration(self.ctx)?;
        self.plan(&main.tree, |planner| {
            planner.configure(&configuration, main.refresh)
        })?;
        if let Some(Llvm::Outside {
            prefix,
            made_by: None,
        }) = &project.llvm
        {
            check_outside(prefix)?;
        }
        let dxc_dir = project
            .dxc
            .iter()
            .filter(|it| it.job.is_none())
            .map(|it| it.bin_dir.as_path());
        let prefix = project
            .llvm
            .iter()
            .filter(|it| matches!(it, Llvm::Outside { .. }))
            .map(Llvm::prefix);
        for dir in dxc_dir.chain(prefix).filter(|_| dxc == Need::UpToDate) {
            if let Some(maker) = self.ctx.workspace()?.containing(dir) {
                self.ctx.out.note(format!("{dir} is used as it is, whatever has changed in {}; name that worktree to keep it up to date", maker.name()));
            }
        }
        let mut guards = Vec::new();
        if let Some(job) = project.dxc.as_ref().and_then(|dxc| dxc.job.as_ref()) {
            guards.extend(self.provide_dxc(job, &project.target, dxc)?);
        }
        if let Some(distribution) = &project.llvm {
            guards.extend(self.provide_llvm(distribution, llvm, true)?);
        }
        guards.push(self.lock(&main.worktree, &main.tree)?);
        let configuration = main.configuration(self.ctx)?;
        let plan = self.plan(&main.tree, |planner| {
            planner.configure(&configuration, main.refresh)
        })?;
        if !plan.is_empty() {
            project
                .notes
                .iter()
                .for_each(|note| self.ctx.out.note(note));
        }
        self.carry_out(main, &configuration, plan)?;
        link::record(self.ctx, &self.runner, &project.target, &main.pins)?;
        self.link_database(
            main,
            project
                .offload
                .as_ref()
                .filter(|&offload| *offload == project.target),
        )?;
        Ok(Prepared {
            configuration,
            _guards: guards,
        })
    }

    pub fn build(&self, job: &Job, prepared: &Prepared, targets: &[String]) -> Outcome {
        let step = self.plan(&job.tree, |planner| Ok(planner.build(targets)))?;
        self.carry_out(job, &prepared.configuration, vec![step])
    }

    pub(super) fn carry_out(
        &self,
        job: &Job,
        configuration: &Configuration,
        plan: Plan,
    ) -> Outcome {
        if plan.iter().any(|step| step.kind() == StepKind::Configure) {
            self.before_configure(job)?;
        }
        for step in plan {
            let mut env = self.env.clone();
            let coloured =
                anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
            if step.kind() == StepKind::Build && coloured && crate::children::draws(self.ctx.out) {
                // Ninja strips the compilers' colours when it writes to a pipe.
                env.set("CLICOLOR_FORCE", "1");
            }
            caching::run_step(self, job, configuration, step, env)?;
        }
        Ok(())
    }

    fn before_configure(&self, job: &Job) -> Outcome {
        for worktree in std::iter::once(&job.worktree).chain(&job.companions) {
            if !worktree.missing_submodules()?.is_empty() {
                let reason = format!("fill the submodules of {}", worktree.path());
                self.runner
                    .run_own(reason, || worktree.fill_submodules(&self.ctx.env))?;
            }
        }
        let forgotten = job.tree.remembered()?;
        if job.refresh == Refresh::Fresh && !forgotten.is_empty() {
            self.ctx.out.note(format!(
                "a fresh tree forgets its extra CMake arguments: {}",
                shell_line(forgotten)
            ));
        }
        let (held, wanted) = (
            job.tree.offload_checkout()?,
            job.values.get(Placeholder::OffloadSrc),
        );
        if let (TemplateName::Llvm, Some(held), Some(wanted)) = (job.template, held, wanted)
            && held != wanted
        {
            self.ctx.out.note(format!(
                "{wanted} displaces {held} from {}, which holds one offload worktree at a time",
                job.tree.dir()
            ));
        }
        Ok(())
    }

    /// `guest` is an offload worktree that is built in the job's tree.
    pub(super) fn link_database(&self, job: &Job, guest: Option<&Worktree>) -> Outcome {
        let guest = guest.filter(|&guest| *guest != job.worktree);
        for worktree in std::iter::once(&job.worktree)
            .chain(guest)
            .filter(|_| job.profile.is_none())
        {
            let Some(step) = self.plan(&job.tree, |planner| {
                Ok(planner.link_database(worktree.path()))
            })?
            else {
                continue;
            };
            if self.runner.rehearsed().is_none() {
                worktree.exclude(&UNSEEN_BY_GIT)?;
            }
            // Windows lets few users make links, and a build does not need this one.
            if let Err(error) = self.runner.run(step, &self.env) {
                self.ctx
                    .out
                    .warn(format!("clangd will not find this build: {error}"));
            }
        }
        Ok(())
    }
}
