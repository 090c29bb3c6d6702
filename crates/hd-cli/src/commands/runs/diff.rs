//! `hd diff`.

use hlsl_triage::{ChangeKind, Diff, Setup, SetupDifference};
use serde_json::json;

use super::lookup::Found;
use super::summary::Limits;
use super::{changes, wording};
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// The RUN before the change
    #[arg(value_name = "A")]
    before: String,
    /// The RUN after it
    #[arg(value_name = "B")]
    after: String,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let (before, after) = (
        Found::lookup(ctx, &args.before)?,
        Found::lookup(ctx, &args.after)?,
    );
    if let Some(why) = before.incompleteness() {
        ctx.out.warn(format!(
            "{why}, so the tests that it did not reach count as added"
        ));
    }
    let diff = Diff::between(&before.report, &after.report);
    let differences = setup_differences(before.setup(), after.setup());
    // A large diff costs more as JSON values than it took to find.
    let json = ctx.out.is_json().then(|| {
        let mut json = changes::json(&diff);
        json["before"] = before.json();
        json["after"] = after.json();
        json["setup"] = json!(differences);
        json
    });
    ctx.out.result(json, || {
        let sections = changes::sections(&diff, |kind| match kind {
            // A part of a suite against the whole would bury the rest.
            ChangeKind::Added | ChangeKind::Removed => 2 * Limits::BRIEF.tests_per_list,
            _ => usize::MAX,
        });
        let setups = ctx
            .out
            .shorten(changes::setup_section(&differences, usize::MAX));
        let (tally, in_both) = (changes::tally(&diff), wording::tests(diff.in_both()));
        format!(
            "A: {}\nB: {}\n\n{sections}{setups}{tally}; {in_both} in both",
            before.label, after.label
        )
    })?;
    if diff.regressed().next().is_some() {
        return Err(Failure::reported("regressed"));
    }
    check_conclusive(&diff, &after)
}

/// Empty unless both are known.
pub fn setup_differences(before: Option<&Setup>, after: Option<&Setup>) -> Vec<SetupDifference> {
    before
        .zip(after)
        .map(|(before, after)| before.differences(after))
        .unwrap_or_default()
}

/// Finding no regression means something only if one could have been found.
fn check_conclusive(diff: &Diff, after: &Found) -> Outcome {
    let inconclusive = |why: String| {
        Failure::failed(
            "inconclusive",
            format!("{why}, so a regression may have gone unseen"),
        )
    };
    if let Some(why) = after.incompleteness() {
        Err(inconclusive(why))
    } else if after.report.executed() == 0 {
        Err(inconclusive(format!("{} executed no test", after.label)))
    } else if diff.in_both() == 0 {
        let failure = inconclusive("the two have no test in common".into());
        Err(failure.suggest(
            "to set different suites side by side",
            "hd compare --runs A,B",
        ))
    } else {
        Ok(())
    }
}
