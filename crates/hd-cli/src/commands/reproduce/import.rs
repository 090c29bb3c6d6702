//! `hd import`.

use std::fmt::Write as _;

use std::num::NonZeroUsize;

use hlsl_build::import::{self, Checkouts, Command, Difference, Imported};
use hlsl_build::{Profile, TemplateName};
use hlsl_fs::{Access, Lock};
use hlsl_worktree::{Kind, Worktree};
use serde_json::json;

use crate::args::{DryRun, Target};
use crate::output::{BAD, BOLD, GOOD, columns, shell_line};
use crate::settings::WORKSPACE_FILE;
use crate::{Context, Failure, Outcome};

const TEMPLATES: [(Kind, TemplateName); 3] = [
    (Kind::Llvm, TemplateName::Llvm),
    (Kind::Dxc, TemplateName::Dxc),
    (Kind::Offload, TemplateName::Offload),
];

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
    Profile::directory(&args.name)?;
    let (workspace, settings) = (ctx.workspace()?, ctx.settings()?);
    let target = match args.target.find(ctx) {
        Err(_) if args.target.spec.is_none() && ctx.env.get("HLSL_WT").is_none() => None,
        found => Some(found?),
    };
    let command = pick(import::commands(&read(ctx, &args.file)?)?, args.pick)?;
    let (kind, template) = project(&command, target.as_ref(), args.target.spec.is_some())?;
    let checkout = |kind| {
        let own = target.as_ref().filter(|target| target.kind() == kind);
        own.or(workspace.root_checkout(kind))
            .map(|found| found.path().into())
    };
    let mut checkouts = Checkouts::default();
    checkouts.llvm = checkout(Kind::Llvm);
    checkouts.dxc = checkout(Kind::Dxc);
    checkouts.offload = checkout(Kind::Offload);
    let imported = command.import(template, &checkouts)?;
    let differences = imported.differences(&settings.template(template, &ctx.env)?);

    let (file, name) = (workspace.root().join(WORKSPACE_FILE), &args.name);
    let new_text = || imported.added_to(&file, name, args.force);
    new_text()?;
    let runner = ctx.runner(args.dry);
    runner.run_own(format!("save the profile {name} in {file}"), || {
        workspace.create_state_dir()?;
        let _turn = Lock::acquire(
            &workspace.lock_file(&file),
            Access::Exclusive,
            &ctx.holder(),
            |_| (),
        )?;
        Ok::<_, Failure>(hlsl_fs::replace(&file, new_text()?)?)
    })?;

    let mut result = json!({
        "profile": name,
        "file": file,
        "template": template,
        "source": imported.source(),
        "flags": imported.flags(),
        "notes": imported.notes(),
        "differences": differences,
    });
    let last_line = match runner.rehearsed() {
        Some(steps) => {
            result["steps"] = json!(steps);
            format!("{BOLD}would{BOLD:#} save the profile {name} in {WORKSPACE_FILE}")
        }
        None => {
            let here = ctx.workspace()?.containing(&ctx.cwd);
            let there = checkouts_name(target.as_ref(), kind);
            let elsewhere = ["--in", there]
                .into_iter()
                .filter(|_| here.is_none_or(|here| here.name() != there));
            let words = ["hd", "build", "--profile", name]
                .into_iter()
                .chain(elsewhere);
            format!(
                "Read the options, then: {BOLD}{}{BOLD:#}",
                shell_line(words)
            )
        }
    };
    ctx.out
        .result(result, || describe(&imported, &differences) + &last_line)
}

fn checkouts_name(target: Option<&Worktree>, kind: Kind) -> &str {
    target
        .filter(|target| target.kind() == kind)
        .map_or(kind.directory(), Worktree::name)
}

fn read(ctx: &Context, file: &str) -> Result<String, Failure> {
    if file != "-" {
        let text = hlsl_fs::read_text(&ctx.cwd.join(file))?;
        return text.ok_or_else(|| Failure::refused("file", format!("there is no file {file}")));
    }
    Ok(hlsl_fs::read_text_from(
        std::io::stdin(),
        "standard input".into(),
    )?)
}

fn pick(mut commands: Vec<Command>, wanted: Option<NonZeroUsize>) -> Result<Command, Failure> {
    let count = commands.len();
    let problem = match wanted {
        None if count == 1 => return Ok(commands.swap_remove(0)),
        Some(n) if n.get() <= count => return Ok(commands.swap_remove(n.get() - 1)),
        None => format!("the text holds {count} cmake commands"),
        Some(n) => format!("the text holds no command {n}, only"),
    };
    let row = |(command, n): (&Command, usize)| {
        vec![
            n.to_string(),
            format!("line {}", command.line()),
            format!("{} arguments", command.arguments().len()),
            command.source().unwrap_or_default(),
        ]
    };
    let rows: Vec<_> = commands.iter().zip(1..).map(row).collect();
    let message = format!("{problem}:\n{}", columns(&rows).trim_end());
    Err(Failure::refused("pick", message).hint("take one with --pick N"))
}

/// What the command configures: what it shows itself, else the target's kind.
fn project(
    command: &Command,
    target: Option<&Worktree>,
    is_named: bool,
) -> Result<(Kind, TemplateName), Failure> {
    let shown = TEMPLATES
        .into_iter()
        .find(|(_, template)| command.template() == Some(*template));
    let targeted = TEMPLATES
        .into_iter()
        .find(|(kind, _)| target.is_some_and(|target| target.kind() == *kind));
    let chosen = if is_named {
        targeted
    } else {
        shown.or(targeted)
    };
    chosen.ok_or_else(|| {
        Failure::refused("target", "cannot tell which project the command configures")
            .hint("name an llvm, dxc or offload worktree with --in")
    })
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
