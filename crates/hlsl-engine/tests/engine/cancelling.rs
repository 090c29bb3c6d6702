//! Several engines in one process.

use std::thread;

use hd_testkit::{Point, Repo, Sample, Snapshot, wait_until};
use hlsl_engine::{BuildRequest, CancelToken, Engine, Error, Event, Result};
use hlsl_engine::{TestRequest, Verdict};
use hlsl_triage::RunState;

use crate::{engine, listening, test};

fn build_gate(engine: &Engine) -> Result<()> {
    let plan = engine.plan_build(&BuildRequest::default(), &["gate".into()])?;
    plan.run().map(drop)
}

#[test]
fn one_engine_is_cancelled_while_the_other_goes_on() {
    let (sample, stop) = (Sample::new(), CancelToken::default());
    let cancelled = engine(&sample, Repo::Llvm).with_cancel_token(stop.clone());
    let other = engine(&sample, Repo::Dxc);
    thread::scope(|scope| {
        let gate = sample.gate(Point::Build);
        let cancelled = scope.spawn(|| build_gate(&cancelled));
        let other = scope.spawn(|| build_gate(&other));
        gate.wait_for(2);
        stop.cancel();
        let ended = cancelled.join().unwrap();
        assert!(matches!(ended, Err(Error::Interrupted)), "{ended:?}");
        for program in gate.arrivals() {
            let is_llvm = program.directory.starts_with(sample.checkout(Repo::Llvm));
            assert_eq!(program.has_ended(), is_llvm, "{program:?}");
        }
        gate.open();
        other.join().unwrap().unwrap();
    });
}

#[test]
fn an_engine_waits_for_another_ones_lock_until_it_is_cancelled() {
    let (sample, stop) = (Sample::new(), CancelToken::default());
    let first = engine(&sample, Repo::Dxc).with_command(["first-bot"]);
    let second = engine(&sample, Repo::Dxc).with_cancel_token(stop.clone());
    let (second, holders) = listening(second, |event| match event {
        Event::Waiting { holders, .. } => Some(holders.concat()),
        _ => None,
    });
    thread::scope(|scope| {
        let gate = sample.gate(Point::Build);
        let first = scope.spawn(|| build_gate(&first));
        gate.wait_for(1);
        let second = scope.spawn(|| build_gate(&second));
        wait_until("the wait", || !holders.lock().unwrap().is_empty());
        stop.cancel();
        let ended = second.join().unwrap();
        assert!(matches!(ended, Err(Error::Interrupted)), "{ended:?}");
        assert_eq!(gate.arrivals().len(), 1);
        gate.open();
        first.join().unwrap().unwrap();
    });
    assert!(holders.lock().unwrap()[0].contains("first-bot"));
}

#[test]
fn a_cancelled_test_run_is_recorded_and_is_no_pass() {
    let (sample, stop) = (Sample::new(), CancelToken::default());
    let engine = engine(&sample, Repo::Offload).with_cancel_token(stop.clone());
    let outcome = thread::scope(|scope| {
        let gate = sample.gate(Point::Test);
        let running = scope.spawn(|| test(&engine, &TestRequest::suite("clang-vk")));
        gate.wait_for(1);
        stop.cancel();
        running.join().unwrap()
    });
    assert!(matches!(outcome.verdict, Verdict::Inconclusive(_)));
    assert_eq!(outcome.run.unwrap().state(), RunState::Interrupted);
}

#[test]
fn an_engine_that_is_already_cancelled_changes_nothing() {
    let (sample, stop) = (Sample::new(), CancelToken::default());
    stop.cancel();
    let before = Snapshot::of(sample.root());
    let ended = build_gate(&engine(&sample, Repo::Dxc).with_cancel_token(stop));
    assert!(matches!(ended, Err(Error::Interrupted)), "{ended:?}");
    before.assert_unchanged();
}
