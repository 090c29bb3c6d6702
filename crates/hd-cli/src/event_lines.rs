//! `--events`: what the engine is doing, as JSON.

use hlsl_engine::{Event, Stream};
use serde_json::{Value, json};

use crate::Failure;
use crate::commands::runs::test_json;
use crate::events::Verbosity;

/// `None` for an event that is of no use to a program.
pub fn json(event: Event<'_>, verbosity: Verbosity) -> Option<Value> {
    let waiting = |what: &str, holders: &[String]| json!({ "what": what, "holders": holders });
    let (name, mut fields) = match event {
        Event::Step { step, .. } => ("step", json!(step)),
        Event::Progress { done, total, .. } => (
            "progress",
            json!({ "done": done, "total": total, "failed": 0 }),
        ),
        Event::Tested {
            done,
            total,
            failed,
        } => (
            "progress",
            json!({ "done": done, "total": total, "failed": failed }),
        ),
        Event::Output(stream, line) if verbosity != Verbosity::Quiet => {
            let stream = if stream == Stream::Stdout {
                "stdout"
            } else {
                "stderr"
            };
            ("output", json!({ "stream": stream, "line": line }))
        }
        Event::Excerpt(line) => ("excerpt", json!({ "line": line })),
        Event::Log(path) => ("log", json!({ "path": path })),
        Event::Compiled(it) => (
            "compiled",
            json!({ "count": it.count, "hits": it.hits, "elapsed": it.elapsed.as_secs_f64() }),
        ),
        Event::TestResult(test) => ("test", test_json(test)),
        Event::Waiting { what, holders } => ("waiting", waiting(what, holders)),
        Event::WaitingForRepositories(holders) => ("waiting", waiting("the repositories", holders)),
        Event::WaitingForOrphans(dir, programs) => ("waiting", waiting(dir.as_str(), programs)),
        Event::Trying(step, subject) => (
            "trying",
            json!({ "commit": step.commit, "subject": subject, "left": step.left }),
        ),
        Event::Tried(it) => (
            "tried",
            json!({ "commit": it.commit, "verdict": it.verdict }),
        ),
        Event::Note(text) => ("note", json!({ "message": text })),
        Event::Warning(text) => ("warning", json!({ "message": text })),
        Event::Problem(error) => (
            "warning",
            json!({ "message": Failure::from(error).one_line() }),
        ),
        _ => return None,
    };
    fields["event"] = name.into();
    Some(fields)
}
