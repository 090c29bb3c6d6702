//! `hd diff`.

use hlsl_triage::{ChangeKind, Diff};
use serde_json::json;

use super::summary::Limits;
use super::{changes, conclusion, wording};
use crate::{Context, Outcome};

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
    let outcome = ctx.engine.diff(&args.before, &args.after)?;
    let (before, after) = (&outcome.before, &outcome.after);
    let diff = Diff::between(&before.report, &after.report);
    let differences = changes::setup_differences(before.setup(), after.setup());
    // A large diff costs more as JSON values than it took to find.
    let json = ctx.out.is_json().then(|| {
        let mut json = changes::json(&diff);
        json["before"] = wording::label_json(before);
        json["after"] = wording::label_json(after);
        json["setup"] = json!(differences);
        json
    });
    ctx.out.result(json, || {
        let sections = changes::sections(&diff, |kind| match kind {
            // A part of a suite against the whole would bury the rest.
            ChangeKind::Added | ChangeKind::Removed => 2 * Limits::BRIEF.tests_per_list,
            _ => usize::MAX,
        });
        let setups = (ctx.out).shorten(changes::setup_section(&differences, usize::MAX));
        let (tally, in_both) = (changes::tally(&diff), wording::tests(diff.in_both()));
        let (a, b) = (&before.label, &after.label);
        format!("A: {a}\nB: {b}\n\n{sections}{setups}{tally}; {in_both} in both")
    })?;
    conclusion::status(&outcome.verdict)
}
