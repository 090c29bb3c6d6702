//! What a bisection says before, during and after its work.

use std::fmt::Write as _;

use hlsl_triage::bisect::{Bisection, End, Finding, Next, Step, Trial, Verdict};
use hlsl_worktree::{CommitRange, Scratch, Worktree};
use serde_json::json;

use super::held::{Held, jobs};
use crate::output::BOLD;
use crate::pipeline::Session;
use crate::{Context, Failure, Outcome};

/// Of many deciding tests, so many are named.
const TESTS_SHOWN: usize = 5;

/// The dry run. Which commits follow the ends depends on their verdicts.
pub fn steps(
    session: &Session,
    held: &Held,
    subject: &Worktree,
    range: Option<&CommitRange>,
    scratch: &Scratch,
) -> Outcome {
    let (name, dir) = (subject.name(), scratch.path());
    let mut steps = Vec::from_iter(
        range
            .is_none()
            .then(|| format!("deepen {name} until it has both ends")),
    );
    steps.push(format!("check {name} out in {dir}"));
    steps.extend(
        held.copies
            .values()
            .map(|(own, _)| format!("copy {} to {dir}", own.name())),
    );
    steps.extend(held.borrowed().map(|dir| format!("use {dir} as it is")));
    steps.extend(jobs(&held.project).map(|job| {
        format!(
            "build {} there, from the {} template",
            job.worktree.name(),
            job.template
        )
    }));
    match range.map(|range| {
        (
            range,
            Bisection::new(&range.base, range.commits.clone()).next(),
        )
    }) {
        Some((range, Next::Try(first))) => steps.extend([
            format!(
                "try the bad end, {:.12}, and the good end, {:.12}",
                first.commit, range.base
            ),
            format!(
                "search {} commits in about {} more steps",
                first.suspects,
                first.left - 1
            ),
        ]),
        _ => steps.push("try both ends, then search the commits between them".into()),
    }
    steps.push(format!("remove {dir}"));
    for step in steps {
        session.runner.run_own(step, || Ok::<_, Failure>(()))?;
    }
    session.ctx.out.finish(&session.runner, (), String::new)
}

pub fn start(ctx: &Context, held: &Held, subject: &Worktree, range: &CommitRange) -> Outcome {
    held.project
        .notes
        .iter()
        .for_each(|note| ctx.out.note(note));
    if range.base != range.good {
        let CommitRange { good, base, .. } = range;
        ctx.out.note(format!(
            "{good:.12} is on another branch, so the good end is the fork point, {base:.12}"
        ));
    }
    if subject.snapshot(&ctx.env)?.is_modified() {
        ctx.out.warn(format!(
            "{} has uncommitted changes, and only its commits are tried",
            subject.name()
        ));
    }
    for (own, snapshot) in held.copies.values() {
        let work = if snapshot.is_modified() {
            ", with its uncommitted changes"
        } else {
            ""
        };
        ctx.out.note(format!(
            "holding {} at {:.12}{work}",
            own.name(),
            own.head(&ctx.env)?
        ));
    }
    held.borrowed()
        .for_each(|dir| ctx.out.note(format!("using {dir} as it is")));
    Ok(())
}

pub fn step(step: &Step, subject: &str) -> String {
    let what = match step.end {
        Some(end) => format!("the {} end", name(end)),
        None => format!("{} suspects", step.suspects),
    };
    format!(
        "{BOLD}step {}, about {} left{BOLD:#} ({what}): {:.12} {subject}",
        step.number, step.left, step.commit
    )
}

pub fn verdict(trial: &Trial) -> String {
    format!(
        "{:.12} is {}{}",
        trial.commit,
        trial.verdict,
        because(trial)
    )
}

/// `cause` is what kept the last commit from being judged, if anything did.
pub fn finding(
    ctx: &Context,
    subject: &Worktree,
    bisection: &Bisection,
    finding: Finding,
    cause: Option<Failure>,
) -> Outcome {
    let (first_bad, candidates) = match finding {
        Finding::FirstBad(commit) => (Some(commit.clone()), vec![commit]),
        Finding::OneOf(commits) => (None, commits),
        Finding::WrongEnd(end, trial) => return Err(wrong_end(end, &trial, cause)),
    };
    let mut text = match &first_bad {
        Some(_) => format!("The first bad commit of {} is\n", subject.name()),
        None => format!(
            "Skipped commits leave {} candidates for the first bad commit:\n",
            candidates.len()
        ),
    };
    for commit in &candidates {
        let _ = writeln!(
            text,
            "  {BOLD}{commit}{BOLD:#}\n    {}",
            subject.commit_subject(commit, &ctx.env)?
        );
        let trial = bisection
            .trials()
            .iter()
            .find(|trial| trial.commit == *commit);
        if let Some(trial) = trial.filter(|trial| trial.verdict == Verdict::Skipped) {
            let _ = writeln!(text, "    skipped{}", because(trial));
        }
    }
    let tests: Vec<_> = bisection.deciding_tests().collect();
    text += if tests.is_empty() { "" } else { "Judged by\n" };
    for (suite, name) in tests.iter().take(TESTS_SHOWN) {
        let _ = writeln!(text, "  {suite} :: {name}");
    }
    if tests.len() > TESTS_SHOWN {
        let _ = writeln!(text, "  and {} more", tests.len() - TESTS_SHOWN);
    }
    let result = json!({
        "first_bad": first_bad,
        "candidates": candidates,
        "worktree": subject.path(),
        "trials": bisection.trials(),
        "tests": Vec::from_iter(tests.iter().map(|(suite, name)| json!({ "suite": suite, "name": name }))),
    });
    ctx.out.result(result, || text)?;
    first_bad.map(drop).ok_or(Failure::reported("ambiguous"))
}

fn wrong_end(end: End, trial: &Trial, cause: Option<Failure>) -> Failure {
    let which = format!("the {} end, {:.12},", name(end), trial.commit);
    let refusal = |what| Failure::refused("end", format!("{which} {what}{}", because(trial)));
    match (trial.verdict, cause) {
        (Verdict::Good, _) => refusal("passes the check")
            .hint("name a commit at which it fails with --bad, or search another repository"),
        (Verdict::Bad, _) => refusal("fails the check too")
            .hint("name an older commit with --good, or search another repository"),
        (Verdict::Skipped, cause) => {
            let mut failure = refusal("cannot be judged");
            if let Some(cause) = cause {
                (failure.status, failure.hints) = (cause.status, cause.hints);
            }
            failure.hint(format!(
                "both ends must build and run the check; name another commit with --{}",
                name(end)
            ))
        }
    }
}

fn name(end: End) -> &'static str {
    match end {
        End::Good => "good",
        End::Bad => "bad",
    }
}

fn because(trial: &Trial) -> String {
    match trial.reason.as_str() {
        "" => String::new(),
        reason => format!(": {reason}"),
    }
}
