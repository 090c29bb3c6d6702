//! Asks the doctor, installs, and asks again: only CMake can say which compiler, Python and
//! libraries a build would find, and it may be missing itself.

use std::collections::{BTreeMap, BTreeSet};

use bytesize::ByteSize;
use hlsl_bootstrap::{Conda, Editor, Installed, Store, Tool};
use hlsl_process::Step;

use super::{BootstrapOutcome, BootstrapRequest, ToolEffect, ToolOutcome, installed, store};
use crate::context::Context;
use crate::doctor::{self, Check, CheckStatus};
use crate::executor::Executor;
use crate::project::SystemLlvm;
use crate::{Error, Event, Result};

/// Each tool, and why it is wanted.
type Needs = BTreeMap<Tool, String>;

/// Refuses, before any other work, a request that could not be met.
pub(crate) fn check(ctx: &Context, request: &BootstrapRequest) -> Result<()> {
    store(ctx)?.check_path()?;
    if let Some(spec) = &request.llvm {
        SystemLlvm::check_spec(ctx, spec)?;
    }
    if let Some(&tool) = request.only.iter().find(|it| !it.is_available()) {
        return Err(hlsl_bootstrap::Error::NotOnPlatform(tool).into());
    }
    match Conda::find(&ctx.env) {
        Err(none) => {
            let present = installed(&store(ctx)?)?.unwrap_or_default();
            let mut wanted = needs(ctx, request, &doctor::of_tools(ctx, request)?).into_keys();
            let is_met = wanted.all(|tool| is_current(tool, &present));
            is_met.then_some(()).ok_or(none.into())
        }
        Ok(_) => Ok(()),
    }
}

pub(crate) fn install(executor: &Executor, request: &BootstrapRequest) -> Result<BootstrapOutcome> {
    let (ctx, store) = (executor.ctx, store(executor.ctx)?);
    let on_wait = |holders: &[String]| ctx.waiting(store.dir().as_str(), holders);
    let edit = || store.edit(&ctx.holder(), on_wait, &ctx.cancel);
    // Before the doctor is asked, so that the second of two finds nothing to do.
    let editor = (!executor.is_preview()).then(edit).transpose()?;
    let mut done = BTreeSet::new();
    let (now, checks) = loop {
        let now = ctx.reread();
        let checks = doctor::of_tools(&now, request)?;
        executor.check_not_cancelled()?;
        let mut wanted = needs(&now, request, &checks);
        wanted.retain(|tool, _| !done.contains(tool));
        if wanted.is_empty() {
            break (now, checks);
        }
        fetch(executor, &store, editor.as_ref(), &wanted)?;
        done.extend(wanted.into_keys());
        if executor.is_preview() {
            if done.contains(&Tool::Cmake) || done.contains(&Tool::Ninja) {
                ctx.note("the new CMake or Ninja may find more missing");
            }
            break (now, Vec::new());
        }
    };
    editor.iter().try_for_each(Editor::tidy)?;
    report_what_remains(ctx, request, checks)?;
    let outcome = |it: &Installed| match now.tools.get(it.tool()) {
        None => ToolOutcome::of(it, ToolEffect::Unused),
        Some(_) if done.contains(&it.tool()) => ToolOutcome::of(it, ToolEffect::Installed),
        Some(_) => ToolOutcome::of(it, ToolEffect::Kept),
    };
    Ok(BootstrapOutcome {
        tools: installed(&store)?.iter().flatten().map(outcome).collect(),
        dir: store.dir().into(),
    })
}

fn is_current(tool: Tool, present: &[Installed]) -> bool {
    present
        .iter()
        .any(|it| it.tool() == tool && it.is_current() && it.is_whole())
}

fn needs(ctx: &Context, request: &BootstrapRequest, checks: &[Check]) -> Needs {
    let outdated = ctx.tools.tools().iter().filter(|it| !it.is_current());
    let why_outdated = |it: &Installed| format!("it was {}", it.packages().join(" "));
    let mut needs = Needs::from_iter(outdated.map(|it| (it.tool(), why_outdated(it))));
    let damaged = ctx.tools.tools().iter().filter(|it| !it.is_whole());
    needs.extend(damaged.map(|it| (it.tool(), "some of its files are gone".into())));
    for check in checks {
        // Getting one a second time would not help.
        if let Some(tool) = check.remedy.filter(|&it| ctx.tools.get(it).is_none()) {
            needs.entry(tool).or_insert(check.summary());
        }
    }
    needs.retain(|&tool, _| request.covers(tool));
    let in_use = ctx.tools.tools().iter().map(Installed::tool);
    let in_use = in_use.filter(|&it| request.covers(it));
    for tool in Vec::from_iter(needs.keys().copied().chain(in_use)) {
        for &companion in tool.companions() {
            if ctx.tools.get(companion).is_none() {
                let why = format!("the {tool} needs its own");
                needs.entry(companion).or_insert(why);
            }
        }
    }
    needs
}

/// Says what is to be downloaded, and then installs. A preview has no `editor`.
fn fetch(executor: &Executor, store: &Store, editor: Option<&Editor>, needs: &Needs) -> Result<()> {
    let (ctx, present) = (executor.ctx, installed(store)?.unwrap_or_default());
    let mut env = ctx.env.clone();
    store.withdraw(&mut env);
    let (mut steps, mut counted) = (Vec::new(), BTreeSet::new());
    for (&tool, why) in needs {
        if is_current(tool, &present) {
            steps.push((
                tool,
                Step::new(format!("use the bootstrapped {tool}: {why}")),
            ));
            continue;
        }
        let conda = Conda::find(&env)?;
        let mut downloads = conda.downloads(tool, &env, &ctx.cancel)?;
        downloads.retain(|it| counted.insert(it.clone()));
        let size = match downloads.iter().map(|it| it.size).sum() {
            0 => "nothing to download".into(),
            bytes => ByteSize(bytes).to_string(),
        };
        let reason = format!("get {tool} ({}; {size}): {why}", tool.packages().join(" "));
        let argv = conda.command(tool, &store.prefixes().join(format!("{tool}-hd-XXXXXX")));
        steps.push((tool, Step::new(reason).running(argv, &ctx.cwd)));
    }
    if !counted.is_empty() {
        let (count, size) = (
            counted.len(),
            ByteSize(counted.iter().map(|it| it.size).sum()),
        );
        let s = if count == 1 { "" } else { "s" };
        ctx.note(format!(
            "{size} to download from conda-forge, in {count} package{s}, for {}",
            store.dir()
        ));
    }
    for (tool, step) in steps {
        let Some(editor) = editor else {
            executor.list([step]);
            continue;
        };
        executor.check_not_cancelled()?;
        let (step, is_brief) = (&step, false);
        ctx.emit(Event::Step { step, is_brief });
        editor.install(tool, &env)?;
    }
    Ok(())
}

/// Fails if a tool that was asked for is still lacking, and warns of other errors.
fn report_what_remains(
    ctx: &Context,
    request: &BootstrapRequest,
    checks: Vec<Check>,
) -> Result<()> {
    let mut lacking = Vec::new();
    for check in checks {
        match (check.remedy, check.status) {
            (Some(tool), _) if !request.covers(tool) => {}
            (Some(_), CheckStatus::Error) => lacking.push(check.summary()),
            (None, CheckStatus::Error) | (Some(_), _) => ctx.warn(format!(
                "{}; bootstrapping does not mend that, so see `hd doctor`",
                check.summary()
            )),
            _ => {}
        }
    }
    match lacking.is_empty() {
        true => Ok(()),
        false => Err(Error::StillLacking(lacking)),
    }
}
