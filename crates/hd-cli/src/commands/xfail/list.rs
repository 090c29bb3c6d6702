//! `hd xfail list`.

use std::collections::BTreeSet;

use hlsl_engine::XfailListing;
use hlsl_xfail::{Issue, IssueGroup, ListedLine};
use serde_json::{Value, json};

use crate::args::Target;
use crate::output::{BOLD, DIM, columns, counted};
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Tests or directories [default: the whole suite]
    #[arg(value_name = "PATH")]
    paths: Vec<String>,
    /// Only the lines that cite this issue
    #[arg(long, value_name = "URL")]
    issue: Option<String>,
    /// Only those that hold in a RUN, a suite, or on just these features
    #[arg(long, value_name = "FEATURES|RUN")]
    on: Option<String>,
    #[command(flatten)]
    target: Target,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let (scope, issue) = (
        super::scope(&args.target, &args.paths),
        args.issue.as_deref().map(Issue::parse),
    );
    let listings =
        ctx.engine
            .list_xfails(&scope, issue.transpose()?.as_ref(), args.on.as_deref())?;
    let groups = listings.iter().flat_map(|listing| {
        let entry = |it: &IssueGroup| json!({ "issue": it.issue, "machine": listing.machine, "lines": it.lines });
        listing.groups.iter().map(entry)
    });
    ctx.out
        .result(json!({ "issues": Value::from_iter(groups) }), || {
            Vec::from_iter(listings.iter().map(text)).join("\n")
        })
}

fn text(listing: &XfailListing) -> String {
    let row = |it: &ListedLine| {
        let doubt = if it.certain {
            String::new()
        } else {
            format!("  {DIM}(perhaps){DIM:#}")
        };
        vec![
            format!("  {}:{}", it.test, it.line),
            format!("{}{doubt}", it.condition),
        ]
    };
    let mut text = String::new();
    for IssueGroup { issue, lines, .. } in &listing.groups {
        let title = issue.as_ref().map_or("No issue", Issue::as_str);
        text += &format!(
            "{BOLD}{title}{BOLD:#}\n{}\n",
            columns(&Vec::from_iter(lines.iter().map(row)))
        );
    }
    let tests = BTreeSet::from_iter(
        listing
            .groups
            .iter()
            .flat_map(|it| &it.lines)
            .map(|it| &it.file),
    );
    let issues = listing
        .groups
        .iter()
        .filter(|it| it.issue.is_some())
        .count();
    let machine = String::from_iter(listing.machine.iter().map(|it| format!(", for {it}")));
    format!(
        "{text}{} under {}{machine}\n",
        counted(tests.len(), "test"),
        counted(issues, "issue")
    )
}
