//! Saving a pasted CMake command as a profile.

use std::num::NonZeroUsize;

use camino::Utf8PathBuf;
use hlsl_build::import::{self, Checkouts, Difference, Imported};
use hlsl_build::{Profile, TemplateName};
use hlsl_worktree::{Kind, Worktree};

use crate::context::Context;
use crate::settings::WORKSPACE_FILE;
use crate::{Engine, Error, Plan, Result};

const TEMPLATES: [(Kind, TemplateName); 3] = [
    (Kind::Llvm, TemplateName::Llvm),
    (Kind::Dxc, TemplateName::Dxc),
    (Kind::Offload, TemplateName::Offload),
];

/// Asks for a CMake command to be saved as a profile.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ImportRequest {
    /// A comment, log or script that holds the command.
    pub text: String,
    /// The profile's name.
    pub name: String,
    /// Which of several commands to take, counting from 1.
    pub pick: Option<NonZeroUsize>,
    /// Replaces a profile of that name.
    pub force: bool,
    /// The worktree that it is for; with none, what the command itself shows.
    pub spec: Option<String>,
}

/// The profile that was saved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImportOutcome {
    /// The settings file that has it.
    pub file: Utf8PathBuf,
    /// Its options, and notes on those that were changed or left out.
    pub imported: Imported,
    /// How it differs from the template.
    pub differences: Vec<Difference>,
    /// The worktree to build it in, unless that is the current one.
    pub build_in: Option<String>,
}

impl Engine {
    /// Adds the profile to the workspace's settings. Nothing in the text is run.
    pub fn plan_import(&self, request: &ImportRequest) -> Result<Plan<ImportOutcome>> {
        let (ctx, name, force) = (Context::of(self), request.name.clone(), request.force);
        Profile::directory(&name)?;
        let (workspace, settings) = (ctx.workspace()?, ctx.settings()?);
        let target = ctx.find_if_any(request.spec.as_deref())?;
        let mut commands = import::commands(&request.text)?;
        let command = match request.pick {
            None if commands.len() == 1 => commands.swap_remove(0),
            Some(n) if n.get() <= commands.len() => commands.swap_remove(n.get() - 1),
            pick => return Err(Error::WhichCommand(pick, commands)),
        };
        let target_of = |kind| target.as_ref().filter(|target| target.kind() == kind);
        let shown = (TEMPLATES.into_iter())
            .find(|(_, template)| request.spec.is_none() && command.template() == Some(*template));
        let targeted = (TEMPLATES.into_iter()).find(|(kind, _)| target_of(*kind).is_some());
        let (kind, template) = shown.or(targeted).ok_or(Error::WhichProject)?;

        let checkout = |kind| target_of(kind).or(workspace.root_checkout(kind));
        let path = |kind| checkout(kind).map(|it| it.path().into());
        let mut checkouts = Checkouts::default();
        [checkouts.llvm, checkouts.dxc, checkouts.offload] = TEMPLATES.map(|(kind, _)| path(kind));
        let imported = command.import(template, &checkouts)?;
        let there = target_of(kind).map_or(kind.directory(), Worktree::name);
        let here = workspace.containing(&ctx.cwd).map(Worktree::name);
        let outcome = ImportOutcome {
            file: workspace.root().join(WORKSPACE_FILE),
            differences: imported.differences(&settings.template(template, &ctx.env)?),
            build_in: (here != Some(there)).then(|| there.into()),
            imported,
        };
        outcome.imported.added_to(&outcome.file, &name, force)?;
        Ok(Plan::new(ctx, move |executor| {
            let ImportOutcome { file, imported, .. } = &outcome;
            executor.step(format!("save the profile {name} in {file}"), || {
                let _lock = executor.lock_file(file)?;
                let text = imported.added_to(file, &name, force)?;
                Ok(hlsl_fs::replace(file, text)?)
            })?;
            Ok(outcome.clone())
        }))
    }
}
