//! `hd debug`.

use hlsl_engine::DebugRequest;
use serde_json::json;

use super::exec::hand_over;
use crate::args::BuildOptions;
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "TEST", required = true)]
    test: Vec<String>,
    /// More arguments for the debugger
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<String>,
    /// compile, run, a program's name or a number [default: what fails]
    #[arg(long, value_name = "STEP")]
    step: Option<String>,
    /// [default: whichever is installed]
    #[arg(long, value_name = "NAME")]
    debugger: Option<Debugger>,
    /// Print an entry for VS Code's launch.json, and start nothing
    #[arg(long, conflicts_with = "arguments")]
    vscode: bool,
    #[command(flatten)]
    build: BuildOptions,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Debugger {
    Gdb,
    Lldb,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let mut request = DebugRequest::default();
    (request.target, request.flags) = args.build.parts();
    (request.test, request.arguments) = (args.test.clone(), args.arguments.clone());
    (request.step, request.only_describe) = (args.step.clone(), args.vscode || ctx.out.is_json());
    request.debugger = args.debugger.map(|debugger| match debugger {
        Debugger::Gdb => hlsl_engine::Debugger::Gdb,
        Debugger::Lldb => hlsl_engine::Debugger::Lldb,
    });
    let plan = ctx.engine.plan_debug(&request)?;
    ctx.carry_out(plan, args.build.run.dry, |step| {
        let Some(launch) = &step.launch else {
            let (mut json, entry) = (json!(step), step.launch_entry());
            json["vscode"] = entry.clone();
            return ctx.out.result(json, || format!("{entry:#}"));
        };
        ctx.out
            .step(format!("debug {}; `run` starts it", step.program));
        hand_over(ctx, launch)
    })
}
