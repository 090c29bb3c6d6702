//! `hd xfail check`.

use hlsl_xfail::{Finding, Severity};
use serde_json::json;

use crate::args::Target;
use crate::output::{BAD, WARN, counted};
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Tests or directories [default: the whole suite]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    #[command(flatten)]
    target: Target,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let (findings, tests) = ctx
        .engine
        .check_xfails(&super::scope(&args.target, &args.paths))?;
    let (errors, warnings): (Vec<_>, Vec<_>) = findings
        .iter()
        .partition(|it| it.severity == Severity::Error);
    ctx.out
        .result(json!({ "findings": findings, "tests": tests }), || {
            let line = |it: &&Finding| {
                let style = if it.severity == Severity::Error {
                    BAD
                } else {
                    WARN
                };
                let (place, severity) = (super::place(ctx, &it.file, it.line), it.severity);
                format!("{place}: {style}{severity}:{style:#} {}\n", it.message)
            };
            // The errors last, where they stay on the screen.
            let lines = String::from_iter(warnings.iter().chain(&errors).map(line));
            let (errors, warnings) = (
                counted(errors.len(), "error"),
                counted(warnings.len(), "warning"),
            );
            format!(
                "{lines}{errors} and {warnings} in {}",
                counted(tests, "test")
            )
        })?;
    match errors.is_empty() {
        true => Ok(()),
        false => Err(Failure::reported("findings")),
    }
}
