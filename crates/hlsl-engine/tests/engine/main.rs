//! The engine as another program would use it, on the sample workspace.

mod cancelling;
mod plans;
mod verdicts;

use std::sync::{Arc, Mutex};

use hd_testkit::{Repo, Sample};
use hlsl_engine::{Engine, Event, TestOutcome, TestRequest};

fn engine(sample: &Sample, repo: Repo) -> Engine {
    Engine::new(sample.checkout(repo), sample.env().clone())
}

fn test(engine: &Engine, request: &TestRequest) -> TestOutcome {
    engine.plan_test(request).unwrap().run().unwrap()
}

/// The same engine, and what `keep` makes of its events.
fn listening<T: Send + 'static>(
    engine: Engine,
    keep: impl Fn(Event<'_>) -> Option<T> + Send + Sync + 'static,
) -> (Engine, Arc<Mutex<Vec<T>>>) {
    let kept = Arc::new(Mutex::new(Vec::new()));
    let shared = kept.clone();
    let listener = move |event: Event<'_>| shared.lock().unwrap().extend(keep(event));
    (engine.on_event(listener), kept)
}
