//! `hd link` and `hd unlink`.

use std::collections::BTreeMap;

use hlsl_build::Runner;
use hlsl_resolve::{Key, PinChange, Pins, Provider};
use hlsl_worktree::{Kind, Worktree};
use serde_json::json;

use crate::args::{Choose, DryRun, Target};
use crate::output::columns;
use crate::pipeline::system_llvm::SystemLlvm;
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct LinkArgs {
    #[command(flatten)]
    choose: Choose,
    #[command(flatten)]
    dry: DryRun,
}

#[derive(clap::Args)]
pub struct UnlinkArgs {
    /// The pins to forget [default: all]
    #[arg(value_name = "PIN", value_parser = Key::ALL.iter().map(|key| key.name()).collect::<Vec<_>>())]
    names: Vec<String>,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    flags: PinFlags,
    #[command(flatten)]
    dry: DryRun,
}

/// `--llvm` and its kin, so that what `link` took, `unlink` takes too.
struct PinFlags(Vec<Key>);

impl clap::Args for PinFlags {
    fn augment_args(command: clap::Command) -> clap::Command {
        let flag = |key: &Key| {
            clap::Arg::new(key.name())
                .long(key.name())
                .num_args(0..=1)
                .hide(true)
        };
        command.args(Key::ALL.iter().map(flag))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for PinFlags {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        // `--llvm dxc` names two pins, though clap takes the second for a value.
        let is_value = |key: Key| {
            Key::ALL.iter().any(|flag| {
                matches
                    .get_one::<String>(flag.name())
                    .is_some_and(|value| value == key.name())
            })
        };
        Ok(Self(
            Key::ALL
                .iter()
                .copied()
                .filter(|&key| matches.contains_id(key.name()) || is_value(key))
                .collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

pub fn link(ctx: &Context, args: &LinkArgs) -> Outcome {
    let (resolver, target) = args.choose.resolve(ctx)?;
    let from_variables = Key::ALL
        .iter()
        .any(|key| ctx.env.get(&key.variable()).is_some());
    if args.choose.flags().is_empty() && !from_variables {
        return Err(Failure::refused("usage", "there is nothing to pin")
            .suggest("name a choice, as in", "hd link --llvm SPEC"));
    }
    let changes = resolver.pin_flags_and_variables(&target)?;
    // The resolver knows nothing of installations, so this name is checked here.
    if changes.iter().any(|change| change.key() == Key::Llvm)
        && let Some(Provider::System(which)) = resolver
            .dependency(&target, Kind::Llvm)?
            .map(|llvm| llvm.value)
    {
        SystemLlvm::find(ctx, which.as_deref())?;
    }
    let runner = ctx.runner(args.dry);
    record(ctx, &runner, &target, &changes)?;
    finish(ctx, &runner, &target)
}

pub fn unlink(ctx: &Context, args: &UnlinkArgs) -> Outcome {
    let (workspace, target) = (ctx.workspace()?, args.target.find(ctx)?);
    let runner = ctx.runner(args.dry);
    let named = Key::ALL.iter().filter(|key| {
        args.flags.0.contains(key) || args.names.iter().any(|name| name == key.name())
    });
    let changes: Vec<_> = named.map(|&key| PinChange::forget(key)).collect();
    if changes.is_empty() {
        runner.run_own(format!("forget every pin of {}", target.name()), || {
            Pins::clear(workspace, &target)
        })?;
    } else {
        let pins = Pins::load(workspace, &target)?;
        let (pinned, unpinned): (Vec<_>, Vec<_>) = changes
            .into_iter()
            .partition(|change| pins.get(change.key()).is_some());
        for change in unpinned {
            ctx.out
                .note(format!("{} has no {} pin", target.name(), change.key()));
        }
        record(ctx, &runner, &target, &pinned)?;
    }
    finish(ctx, &runner, &target)
}

/// Stores the changes, and says so.
pub fn record(ctx: &Context, runner: &Runner, target: &Worktree, changes: &[PinChange]) -> Outcome {
    if changes.is_empty() {
        return Ok(());
    }
    let describe = |change: &PinChange| match change.pin() {
        Some(pin) => format!("pin {} = {pin}", change.key()),
        None => format!("forget the {} pin", change.key()),
    };
    let described: Vec<_> = changes.iter().map(describe).collect();
    let workspace = ctx.workspace()?;
    let reason = format!("{} for {}", described.join(", "), target.name());
    Ok(runner.run_own(reason, || Pins::update(workspace, target, changes))?)
}

fn finish(ctx: &Context, runner: &Runner, target: &Worktree) -> Outcome {
    let pins = match runner.rehearsed() {
        None => Pins::load(ctx.workspace()?, target)?,
        Some(_) => Pins::default(),
    };
    let workspace = ctx.workspace()?;
    let shown: BTreeMap<_, _> = pins
        .iter()
        .map(|(key, pin)| (key, pin.absolute(workspace)))
        .collect();
    ctx.out.finish(runner, json!({ "pins": shown }), || {
        let rows: Vec<_> = shown
            .iter()
            .map(|(key, pin)| vec![format!("  {key}"), ctx.out.shorten(pin)])
            .collect();
        match rows.is_empty() {
            true => format!("{} has no pins", target.name()),
            false => format!("the pins of {}:\n{}", target.name(), columns(&rows)),
        }
    })
}
