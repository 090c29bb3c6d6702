use hlsl_engine::Error;
use hlsl_triage::bisect::{End, Trial, Verdict};

use crate::Failure;

pub(super) fn wrong_end(end: End, trial: &Trial, cause: Option<&Error>) -> Failure {
    let which = format!("the {} end, {:.12},", end_name(end), trial.commit);
    let refusal = |what| Failure::refused("end", format!("{which} {what}{}", because(trial)));
    match (trial.verdict, cause.map(Failure::from)) {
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
                end_name(end)
            ))
        }
    }
}

pub fn end_name(end: End) -> &'static str {
    match end {
        End::Good => "good",
        End::Bad => "bad",
    }
}

pub fn because(trial: &Trial) -> String {
    match trial.reason.as_str() {
        "" => String::new(),
        reason => format!(": {reason}"),
    }
}
