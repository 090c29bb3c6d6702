//! `hd xfail add` and `remove`.

use hlsl_engine::{Plan, Step, XfailEdits};
use hlsl_xfail::{Condition, Edit, Issue, KeptReason};
use serde_json::{Value, json};

use super::Cause;
use crate::args::{DryRun, Target};
use crate::output::coloured_diff;
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
#[command(mut_group("cause", |it| it.required(true)))]
pub struct AddArgs {
    /// Tests or directories, by path, name or part of a name
    #[arg(value_name = "TEST", required = true)]
    tests: Vec<String>,
    /// Where it fails, such as 'Clang && Vulkan'
    #[arg(long, value_name = "EXPR")]
    when: String,
    #[command(flatten)]
    cause: Cause,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    dry: DryRun,
}

#[derive(clap::Args)]
pub struct RemoveArgs {
    /// Tests or directories [default: the whole suite]
    #[arg(value_name = "TEST")]
    tests: Vec<String>,
    /// The issue that is fixed
    #[arg(long, value_name = "URL")]
    issue: String,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    dry: DryRun,
}

pub fn add(ctx: &Context, args: &AddArgs) -> Outcome {
    let (scope, when) = (
        super::scope(&args.target, &args.tests),
        Condition::parse(&args.when)?,
    );
    let citation = args.cause.citation()?.expect("clap requires one");
    let plan = ctx.engine.plan_add_xfail(&scope, &when, &citation)?;
    show(ctx, plan, args.dry, "each test has that line already")
}

pub fn remove(ctx: &Context, args: &RemoveArgs) -> Outcome {
    let (scope, issue) = (
        super::scope(&args.target, &args.tests),
        Issue::parse(&args.issue)?,
    );
    let plan = ctx.engine.plan_remove_xfails(&scope, &issue)?;
    show(ctx, plan, args.dry, "no line is removed")
}

/// The outcome, and the steps if it is only previewed.
pub fn run_or_preview<T>(
    ctx: &Context,
    plan: Plan<T>,
    dry: DryRun,
) -> Result<(T, Option<Vec<Step>>), Failure> {
    if !dry.dry_run {
        return Ok((ctx.run(plan)?, None));
    }
    let preview = plan.preview()?;
    Ok((
        preview.outcome.expect("edits are known beforehand"),
        Some(preview.steps),
    ))
}

/// The keys that every command has which edits tests.
pub fn edits_json(edits: &[Edit], steps: Option<&[Step]>) -> Value {
    let edits = edits
        .iter()
        .map(|it| json!({ "file": it.path(), "diff": it.diff() }));
    let mut json = json!({ "edits": Value::from_iter(edits), "applied": steps.is_none() });
    if let Some(steps) = steps {
        json["steps"] = json!(steps);
    }
    json
}

fn show(ctx: &Context, plan: Plan<XfailEdits>, dry: DryRun, if_none: &str) -> Outcome {
    let (outcome, steps) = run_or_preview(ctx, plan, dry)?;
    for kept in &outcome.kept {
        let why = match &kept.reason {
            KeptReason::OtherIssues(others) => {
                format!(
                    "it also cites {}",
                    Vec::from_iter(others.iter().map(Issue::as_str)).join(" and ")
                )
            }
            _ => "it is inside a split-file section".into(),
        };
        let place = super::place(ctx, &kept.file, kept.line);
        ctx.out.note(format!("{place} stays, since {why}"));
    }
    let mut json = edits_json(&outcome.edits, steps.as_deref());
    json["kept"] = json!(outcome.kept);
    ctx.out.result(json, || match outcome.edits.as_slice() {
        [] => if_none.into(),
        edits => {
            let diffs = edits.iter().map(|it| coloured_diff(&it.diff()));
            diffs
                .chain(steps.iter().flatten().map(|it| ctx.out.would(it, "")))
                .collect()
        }
    })
}
