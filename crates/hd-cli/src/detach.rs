//! `--detach`: a dry run checks the request, and then it is started as a job.

use clap::{ArgMatches, CommandFactory, FromArgMatches};
use serde_json::json;

use crate::cli::{Cli, Command};
use crate::context::own_program;
use crate::{Context, Failure, Outcome};

pub fn start(ctx: &Context, cli: &Cli) -> Outcome {
    let refusal = |why: &str| Failure::refused("usage", format!("--detach {why}"));
    let words = std::env::args_os().skip(1).map(|it| it.into_string());
    let words = Result::<Vec<_>, _>::from_iter(words).map_err(|_| refusal("takes only UTF-8"))?;
    let (own, rest) = words.split_at(
        words
            .iter()
            .position(|it| it == "--")
            .unwrap_or(words.len()),
    );
    let own = Vec::from_iter(own.iter().filter(|it| *it != "--detach").cloned());
    if !cli.command.is_long() {
        return Err(refusal(
            "is for the commands that build, test, fetch or index",
        ));
    } else if own.iter().any(|it| it == "--dry-run") {
        return Err(refusal("and --dry-run cannot be used together"));
    } else if own.iter().any(|it| it == "-" || it.ends_with("=-")) {
        return Err(refusal(
            "leaves the command no input; name a file in place of `-`",
        ));
    } else if matches!(&cli.command, Command::Clean(args) if args.will_ask()) {
        return Err(refusal("leaves no terminal to ask on; add --yes"));
    }
    let with = |added: &[String]| [&["hd".into()], &own[..], added, rest].concat();
    let usage = |error: clap::Error| Failure::refused("usage", error);
    let matches = Cli::command()
        .try_get_matches_from(with(&["--dry-run".into()]))
        .map_err(usage)?;
    let dry_run = Cli::from_arg_matches(&matches).map_err(usage)?;
    ctx.out.without_result(|| dry_run.command.run(ctx))?;

    let job = ctx
        .engine
        .start_job(&own_program()?, &with(&[]), spec_in(&matches))?;
    ctx.out
        .note(format!("started; `hd wait {}` gives its result", job.id));
    ctx.out
        .result(json!({ "job": job.id }), || job.id.to_string())
}

/// What `--in` names.
fn spec_in(matches: &ArgMatches) -> Option<&str> {
    let spec = matches.subcommand()?.1.try_get_one::<String>("spec");
    Some(spec.ok()??)
}
