//! `hd link` and `hd unlink`.

use hlsl_engine::PinList;
use hlsl_resolve::Key;
use serde_json::json;

use crate::args::{Choose, DryRun, ProfileName, Target};
use crate::output::columns;
use crate::{Context, Outcome};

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
        let values = Key::ALL
            .iter()
            .filter_map(|key| matches.get_one::<String>(key.name()));
        let is_named = |key: &Key| {
            matches.contains_id(key.name()) || values.clone().any(|it| it == key.name())
        };
        Ok(Self(Key::ALL.iter().copied().filter(is_named).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

pub fn link(ctx: &Context, args: &LinkArgs) -> Outcome {
    let target = args.choose.target(&ProfileName::default());
    ctx.carry_out(ctx.engine.plan_link(&target)?, args.dry, |it| show(ctx, it))
}

pub fn unlink(ctx: &Context, args: &UnlinkArgs) -> Outcome {
    let mut keys = Key::ALL.to_vec();
    keys.retain(|key| args.flags.0.contains(key) || args.names.iter().any(|it| it == key.name()));
    let plan = ctx.engine.plan_unlink(args.target.spec.as_deref(), &keys)?;
    ctx.carry_out(plan, args.dry, |it| show(ctx, it))
}

fn show(ctx: &Context, PinList { worktree, pins, .. }: PinList) -> Outcome {
    let row = |(key, pin)| vec![format!("  {key}"), ctx.out.shorten(pin)];
    let rows = Vec::from_iter(pins.iter().map(row));
    ctx.out
        .result(json!({ "pins": pins }), || match rows.is_empty() {
            true => format!("{} has no pins", worktree.name()),
            false => format!("the pins of {}:\n{}", worktree.name(), columns(&rows)),
        })
}
