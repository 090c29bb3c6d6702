//! `hd jobs`, `hd wait` and `hd stop`.

use std::fs::File;
use std::io::{self, Write, stderr, stdout};
use std::time::Duration;

use hlsl_engine::{BackgroundJob, Error, JobProgress, JobState, Stream};
use serde_json::{Value, json};

use crate::args::Target;
use crate::failure::TIMED_OUT;
use crate::output::{BAD, BOLD, Form, GOOD, WARN, columns, duration, shell_line};
use crate::{Context, Failure, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the commands that were started with --detach
    Jobs {
        /// Those of every workspace
        #[arg(long)]
        all: bool,
    },
    /// Wait for a job, then give its output and exit status
    Wait(WaitArgs),
    /// End a job, and all that it has started
    Stop {
        /// The job's id
        job: u64,
    },
}

#[derive(clap::Args)]
pub struct WaitArgs {
    /// The job's id [default: this worktree's newest]
    #[arg(conflicts_with = "spec")]
    job: Option<u64>,
    /// Exit 124 after this long, and let the job go on
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Show its stderr as it comes
    #[arg(short, long)]
    follow: bool,
    #[command(flatten)]
    target: Target,
}

impl Command {
    pub fn run(self, ctx: &Context) -> Outcome {
        match self {
            Self::Jobs { all } => {
                let jobs = ctx.engine.jobs(all)?;
                ctx.out
                    .result(json!({ "jobs": jobs }), || table(ctx, &jobs))
            }
            Self::Wait(args) => wait(ctx, &args),
            Self::Stop { job } => {
                let job = ctx.engine.stop_job(job)?;
                ctx.out.result(json!({ "jobs": [&job] }), || {
                    format!("job {}: {}", job.id, job.state)
                })
            }
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text
        .parse()
        .ok()
        .and_then(|it| Duration::try_from_secs_f64(it).ok());
    time.ok_or("it takes a number of seconds")
}

fn wait(ctx: &Context, args: &WaitArgs) -> Outcome {
    let job = ctx.engine.job(args.job, args.target.spec.as_deref())?;
    // It may not be the one that is meant, as when a later --detach was refused.
    if args.job.is_none() && job.has_ended() {
        let (command, age) = (
            shell_line(&job.request.command),
            job.started().elapsed().unwrap_or_default(),
        );
        ctx.out.note(format!(
            "this is job {}, `{command}`, started {} ago",
            job.id,
            duration(age)
        ));
    }
    let mut messages: File = fs_err::File::open(job.output(Stream::Stderr))?.into();
    // A reader that has gone changes no verdict.
    let mut pass_on = || _ = io::copy(&mut messages, &mut stderr());
    let follow = |_: &BackgroundJob| _ = args.follow.then(&mut pass_on);
    let job = ctx.engine.wait_for_job(job.id, args.timeout, follow)?;
    if !job.has_ended() {
        let mut failure = Failure::failed(
            "timeout",
            format!("job {} is still {}", job.id, standing(ctx, &job)),
        )
        .suggest("it goes on; to wait again", format!("hd wait {}", job.id));
        failure.status = TIMED_OUT;
        ctx.out
            .result(json!({ "error": failure, "jobs": [job] }), String::new)?;
        return Err(failure);
    }
    pass_on();
    let status = job.status.ok_or(Error::JobLost(job.id))?;
    let output = fs_err::read(job.output(Stream::Stdout))?;
    let (wanted, own) = (ctx.out.form(), Form::of(&job.request.command));
    let text = String::from_utf8_lossy(&output);
    match result_in(&text, own) {
        _ if wanted == Form::Text => ctx.out.result_as_it_is(|| stdout().write_all(&output))?,
        Some(_) if wanted == own => ctx.out.result_as_it_is(|| stdout().write_all(&output))?,
        Some(result) => ctx.out.result(result, String::new)?,
        None => ctx
            .out
            .result(json!({ "jobs": [job], "stdout": text }), String::new)?,
    }
    match status {
        0 => Ok(()),
        status => Err(Failure {
            status,
            ..Failure::reported("job")
        }),
    }
}

/// The document that a job's output ends in, less its version.
fn result_in(output: &str, form: Form) -> Option<Value> {
    let mut result = match form {
        Form::Text => return None,
        Form::Json => output.parse().ok()?,
        Form::Events => output
            .lines()
            .last()?
            .parse::<Value>()
            .ok()?
            .get_mut("result")?
            .take(),
    };
    result.as_object_mut()?.remove("version");
    Some(result)
}

/// `running: build clang in llvm-project/build, 120/2900`
fn standing(ctx: &Context, job: &BackgroundJob) -> String {
    let JobProgress {
        step,
        done,
        total,
        failed,
        waiting_for,
        ..
    } = &job.progress;
    let mut text = job.state.to_string();
    match (waiting_for, step) {
        (Some(what), _) => text += &format!(" for {what}"),
        (None, Some(step)) if job.status.is_none() => {
            text += &format!(": {step}");
            text.extend((*total > 0).then(|| format!(", {done}/{total}")));
            text.extend((*failed > 0).then(|| format!(", {failed} failed")));
        }
        _ => {}
    }
    ctx.out.shorten(text)
}

fn table(ctx: &Context, jobs: &[BackgroundJob]) -> String {
    if jobs.is_empty() {
        return "there is no job; --detach makes one of a command".into();
    }
    let header = ["JOB", "WORKTREE", "COMMAND", "STATE"].map(|it| format!("{BOLD}{it}{BOLD:#}"));
    let rows = jobs.iter().map(|job| {
        let style = match job.state {
            JobState::Succeeded => GOOD,
            JobState::Failed | JobState::Lost => BAD,
            _ => WARN,
        };
        let worktree = job.request.worktree.as_ref().and_then(|it| it.file_name());
        vec![
            job.id.to_string(),
            worktree.unwrap_or("-").into(),
            shell_line(&job.request.command),
            format!("{style}{}{style:#}", standing(ctx, job)),
        ]
    });
    columns(&Vec::from_iter([header.into()].into_iter().chain(rows)))
}
