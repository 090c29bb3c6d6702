//! Enters Visual Studio's environment for an operation whose trees need it.

use std::borrow::Cow;

use camino::Utf8PathBuf;
use hlsl_build::visual_studio::{CompilerChoice, VisualStudio};
use hlsl_build::{Arguments, Refresh, Tree};
use hlsl_fs::Environment;

use crate::context::Context;
use crate::project::{Job, Project};
use crate::{Error, Result, Target};

/// What an operation has done about Visual Studio.
#[derive(Default)]
pub(crate) enum Entry {
    /// It builds nothing, or this is not Windows.
    #[default]
    NotAsked,
    /// The user's shell is a developer's shell.
    ByUser,
    OtherCompiler,
    NotInstalled,
    /// With the variables from before.
    Entered(Box<VisualStudio>, Environment),
}

/// Which trees an operation works on.
#[derive(Clone, Copy)]
pub(crate) enum Work<'a> {
    /// The target's own, given `extra` CMake arguments, and what that builds against.
    Build {
        extra: &'a [String],
        is_fresh: bool,
    },
    Test,
}

pub(crate) fn enter(ctx: &mut Context, target: &Target, work: Work) -> Result<()> {
    if !cfg!(windows) {
        return Ok(());
    }
    let of_variables = || CompilerChoice::of(&Arguments::default(), None, &ctx.env);
    ctx.visual_studio = if VisualStudio::is_entered(&ctx.env) {
        Entry::ByUser
    // A request that does not resolve is refused later, in its own words.
    } else if choice(ctx, target, work).unwrap_or_else(|_| of_variables()) == CompilerChoice::Other
    {
        Entry::OtherCompiler
    } else {
        let is_cancelled = || ctx.cancel.is_cancelled();
        match VisualStudio::find(&ctx.env, state_file(ctx).as_deref(), &is_cancelled) {
            Err(_) if is_cancelled() => return Err(Error::Interrupted),
            Err(error) => return Err(Error::VisualStudio(error)),
            Ok(None) => Entry::NotInstalled,
            Ok(Some(found)) => {
                let before = ctx.env.clone();
                found.enter(ctx.env_mut());
                Entry::Entered(found.into(), before)
            }
        }
    };
    Ok(())
}

fn choice(ctx: &Context, target: &Target, work: Work) -> Result<CompilerChoice> {
    let (worktree, profile) = (ctx.find(target.spec.as_deref())?, target.profile.as_deref());
    let resolver = ctx.resolver()?.with_flags(target.choices.clone());
    let mut project = Project::to_build(ctx, &resolver, &worktree, profile)?;
    match work {
        Work::Test => {
            project = Project::to_test(ctx, &resolver, &worktree, profile).unwrap_or(project)
        }
        Work::Build { extra, is_fresh } => {
            project.main.extra = extra.into();
            if is_fresh {
                project.main.refresh = Refresh::Fresh;
            }
        }
    }
    let greatest = |so_far: CompilerChoice, job: &Job| {
        let asked = job.users_configuration(ctx)?;
        Ok(so_far.max(CompilerChoice::of(
            asked.arguments(),
            job.kept_tree(),
            &ctx.env,
        )))
    };
    project.jobs().try_fold(CompilerChoice::Open, greatest)
}

fn state_file(ctx: &Context) -> Option<Utf8PathBuf> {
    Some(ctx.user_state_dir()?.join("visual-studio.json"))
}

impl Context {
    /// The variables that a DXC is looked for in. The Windows SDK has one with no
    /// SPIR-V, which must not displace the user's.
    pub(crate) fn users_env(&self) -> &Environment {
        match &self.visual_studio {
            Entry::Entered(_, before) => before,
            _ => &self.env,
        }
    }

    /// The variables that `tree`'s options are fitted to. An operation that only looks
    /// starts no process, so it goes by the Visual Studio of the last build.
    pub(crate) fn env_for(&self, tree: &Tree) -> Cow<'_, Environment> {
        let mut env = Cow::Borrowed(&self.env);
        if cfg!(windows)
            && matches!(self.visual_studio, Entry::NotAsked)
            && !VisualStudio::is_entered(&env)
            && CompilerChoice::of(&Arguments::default(), Some(tree), &env) == CompilerChoice::Msvc
            && let Some(kept) = state_file(self).and_then(|it| VisualStudio::kept(&it))
        {
            kept.enter(env.to_mut());
        }
        env
    }
}
