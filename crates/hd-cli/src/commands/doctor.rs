//! `hd doctor`.

use hlsl_engine::{Check, CheckStatus, DoctorRequest};
use serde_json::{Value, json};

use crate::args::{Choose, ProfileName};
use crate::output::{BAD, BOLD, GOOD, WARN, counted, paragraph};
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choose: Choose,
    /// Check this Vulkan driver instead of the chosen one
    #[arg(long, value_name = "DRIVER")]
    vk_driver: Option<String>,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let mut request = DoctorRequest::default();
    request.target = args.choose.target(&ProfileName::default());
    request.vk_driver = args.vk_driver.clone();
    request.program = hlsl_fs::canonicalize(std::env::current_exe()?).ok();
    let mut outcome = ctx.engine.doctor(&request)?;
    outcome.checks.iter_mut().for_each(word_error);
    let entry = |it: &Check| {
        json!({
            "name": it.name, "status": it.status, "message": it.message, "fix": it.fix,
            "other_fix": it.other_fix, "path": it.path, "bootstrapped": it.is_bootstrapped,
        })
    };
    let checks = Value::from_iter(outcome.checks.iter().map(entry));
    let json = json!({ "workspace": outcome.workspace, "checks": checks });
    let text = ctx.out.shorten(text(&outcome.checks));
    ctx.out.result(json, || match outcome.workspace {
        Some(_) => text,
        None => text + "There is no workspace here, so only the machine was checked.\n",
    })?;
    (outcome.passed().then_some(())).ok_or(Failure::reported("doctor"))
}

/// Adds what another command would say of the error, and the commands that it suggests.
fn word_error(check: &mut Check) {
    let Some(failure) = check.error.take().map(Failure::from) else {
        return;
    };
    check.message += &failure.message;
    for hint in failure.hints {
        match (hint.command, &mut check.fix) {
            (Some(command), Some(fix)) => *fix += &format!("; {command}"),
            (Some(command), fix) => *fix = Some(command),
            (None, _) => check.message += &format!("\n{}", hint.text),
        }
    }
}

/// The path of a bootstrapped tool is long, and says less.
fn with_origin(check: &Check) -> String {
    const ORIGIN: &str = "from hd bootstrap";
    let (message, Some(path)) = (&check.message, &check.path) else {
        return check.message.clone();
    };
    match (message.contains(path.as_str()), check.is_bootstrapped) {
        (true, true) => message.replace(path.as_str(), ORIGIN),
        (true, false) => message.clone(),
        (false, true) => format!("{message} ({ORIGIN})"),
        (false, false) => format!("{message} ({path})"),
    }
}

fn text(checks: &[Check]) -> String {
    let width = checks.iter().map(|it| it.name.len()).max().unwrap_or(0);
    let mut text = String::new();
    for check in checks {
        let (style, word) = match check.status {
            CheckStatus::Ok => (GOOD, "ok"),
            CheckStatus::Warning => (WARN, "warning"),
            _ => (BAD, "error"),
        };
        let label = format!("{word:7} {:width$} ", check.name);
        text += &paragraph(style, &label, &with_origin(check));
        for (word, fix) in [("fix: ", &check.fix), ("or: ", &check.other_fix)] {
            let Some(fix) = fix else { continue };
            text += &format!("{word:>0$} {BOLD}{fix}{BOLD:#}\n", label.len());
        }
    }
    let count = |status| checks.iter().filter(|it| it.status == status).count();
    let errors = counted(count(CheckStatus::Error), "error");
    let warnings = counted(count(CheckStatus::Warning), "warning");
    format!("{text}\n{errors}, {warnings}.\n")
}
