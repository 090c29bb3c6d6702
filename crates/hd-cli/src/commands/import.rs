//! `hd import`.

use std::fmt::Write as _;
use std::num::NonZeroUsize;

use hlsl_build::import::{Difference, Imported};
use hlsl_engine::{ImportOutcome, ImportRequest, Step};
use serde_json::json;

use crate::args::{DryRun, Target};
use crate::output::{BAD, BOLD, GOOD, shell_line};
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// A comment, log or script of at most 1 MiB; - reads standard input
    #[arg(value_name = "FILE")]
    file: String,
    /// The profile's name; it is built in build-NAME
    #[arg(long, value_name = "NAME")]
    name: String,
    /// Which of several commands to take, counting from 1
    #[arg(long, value_name = "N")]
    pick: Option<NonZeroUsize>,
    /// Replace a profile of that name
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    dry: DryRun,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let mut request = ImportRequest::default();
    (request.text, request.name) = (read(ctx, &args.file)?, args.name.clone());
    (request.pick, request.force) = (args.pick, args.force);
    request.spec = args.target.spec.clone();
    let plan = ctx.engine.plan_import(&request)?;
    if !args.dry.dry_run {
        return show(ctx, &args.name, &ctx.run(plan)?, &[]);
    }
    let preview = plan.preview()?;
    (preview.outcome.iter()).try_for_each(|it| show(ctx, &args.name, it, &preview.steps))
}

fn show(ctx: &Context, name: &str, outcome: &ImportOutcome, to_do: &[Step]) -> Outcome {
    let imported = &outcome.imported;
    let mut json = json!({
        "profile": name,
        "file": outcome.file,
        "template": imported.template(),
        "source": imported.source(),
        "flags": imported.flags(),
        "notes": imported.notes(),
        "differences": outcome.differences,
    });
    let mut build = vec!["hd", "build", "--profile", name];
    build.extend(outcome.build_in.iter().flat_map(|there| ["--in", there]));
    let build = shell_line(build);
    let mut last = format!("Read the options, then: {BOLD}{build}{BOLD:#}");
    if let [save] = to_do {
        (json["steps"], last) = (json!(to_do), ctx.out.would(save, ""));
    }
    (ctx.out).result(json, || describe(imported, &outcome.differences) + &last)
}

fn read(ctx: &Context, file: &str) -> Result<String, Failure> {
    if file != "-" {
        let text = hlsl_fs::read_text(&ctx.cwd.join(file))?;
        return text.ok_or_else(|| Failure::refused("file", format!("there is no file {file}")));
    }
    hlsl_fs::read_text_from(std::io::stdin(), "standard input".into()).map_err(Into::into)
}

/// The notes come last, where they are not scrolled away.
fn describe(imported: &Imported, differences: &[Difference]) -> String {
    let template = imported.template();
    let mut text =
        format!("{BOLD}Against the {template} template{BOLD:#} (- only there, + only here):\n");
    if let Some(source) = imported.source() {
        let _ = writeln!(text, "  {GOOD}+ the source directory {source}{GOOD:#}");
    }
    for difference in differences {
        for (style, sign, option) in [
            (BAD, '-', &difference.template),
            (GOOD, '+', &difference.profile),
        ] {
            if let Some(option) = option {
                let _ = writeln!(text, "  {style}{sign} {}{style:#}", printable(option));
            }
        }
    }
    for notes in imported.notes().chunk_by(|a, b| a.kind == b.kind) {
        let _ = writeln!(text, "\n{BOLD}{}:{BOLD:#}", notes[0].kind);
        for note in notes {
            let _ = writeln!(text, "  {}", printable(&note.argument));
        }
    }
    text + "\n"
}

/// A stranger's text must not steer the terminal, and so hide an option.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
