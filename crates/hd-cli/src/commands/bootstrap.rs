//! `hd bootstrap`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use hlsl_bootstrap::Tool;
use hlsl_engine::{BootstrapOutcome, BootstrapRequest, ToolEffect, ToolOutcome};

use crate::args::DryRun;
use crate::output::columns;
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Consider only these tools
    #[arg(long, value_name = "TOOL,...", value_delimiter = ',', value_parser = tools())]
    only: Vec<Tool>,
    /// With `system`, get an LLVM for `--llvm system` too, unless one is installed
    #[arg(long, value_name = "system", conflicts_with_all = ["remove", "only"])]
    llvm: Option<String>,
    /// Remove the bootstrapped tools, once no build uses them
    #[arg(long)]
    remove: bool,
    #[command(flatten)]
    dry: DryRun,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let mut request = BootstrapRequest::default();
    (request.only, request.llvm) = (args.only.clone(), args.llvm.clone());
    let (plan, if_none) = match args.remove {
        true => (
            ctx.engine.plan_remove_tools(&args.only)?,
            "nothing to remove",
        ),
        false => (ctx.engine.plan_bootstrap(&request)?, "nothing to get"),
    };
    ctx.carry_out(plan, args.dry, |outcome| {
        ctx.out.result(&outcome, || match rows(&outcome) {
            none if none.is_empty() => if_none.into(),
            rows => columns(&rows),
        })
    })
}

pub fn rows(outcome: &BootstrapOutcome) -> Vec<Vec<String>> {
    let row = |it: &ToolOutcome| {
        let effect = match it.effect {
            ToolEffect::Installed => "installed",
            ToolEffect::Removed => "removed",
            ToolEffect::Unused => "not used, since you have your own",
            _ => "up to date",
        };
        vec![it.tool.to_string(), effect.into()]
    };
    outcome.tools.iter().map(row).collect()
}

fn tools() -> impl TypedValueParser<Value = Tool> {
    let names = PossibleValuesParser::new(Tool::ALL.iter().map(|it| it.name()));
    names.try_map(|name| Tool::named(&name).ok_or("no such tool"))
}
