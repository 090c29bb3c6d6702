//! A preview lists what a run then does, and a run tells of it.

use hd_testkit::{Repo, Sample, Snapshot};
use hlsl_engine::{BuildRequest, CleanRequest, Engine, Event, Plan, Result, TestRequest};

use crate::{engine, listening, test};

fn assert_runs_as_previewed<T>(
    sample: &Sample,
    repo: Repo,
    plan: impl Fn(&Engine) -> Result<Plan<T>>,
) {
    let (engine, ran) = listening(engine(sample, repo), |event| match event {
        Event::Step { step, .. } => Some(step.clone()),
        _ => None,
    });
    let before = Snapshot::of(sample.root());
    let plan = plan(&engine).unwrap();
    let mut previewed = plan.preview().unwrap().steps;
    before.assert_unchanged();
    assert!(!previewed.is_empty() && ran.lock().unwrap().is_empty());
    plan.run().unwrap();
    let mut ran = ran.lock().unwrap();
    // Only CMake can say which Python it will find.
    for argv in ran.iter_mut().chain(&mut previewed).map(|it| &mut it.argv) {
        argv.retain(|word| !word.ends_with("python3") && !word.ends_with("python.exe"));
    }
    assert_eq!(*ran, previewed);
}

#[test]
fn a_run_takes_the_steps_of_its_preview() {
    let (sample, build) = (&Sample::new(), &BuildRequest::default());
    let clang_vk = &TestRequest::suite("clang-vk");
    assert_runs_as_previewed(sample, Repo::Dxc, |it| it.plan_configure(build, &[]));
    assert_runs_as_previewed(sample, Repo::Dxc, |it| it.plan_build(build, &[]));
    assert_runs_as_previewed(sample, Repo::Llvm, |it| it.plan_dist(build));
    assert_runs_as_previewed(sample, Repo::Offload, |it| it.plan_test(clang_vk));
    sample.set_label(sample.checkout(Repo::Llvm), "edited");
    assert_runs_as_previewed(sample, Repo::Offload, |it| it.plan_test(clang_vk));
    let clean = &CleanRequest::default();
    assert_runs_as_previewed(sample, Repo::Dxc, |it| it.plan_clean(clean));
}

#[test]
fn a_run_reports_progress_output_and_each_result() {
    let sample = Sample::new();
    let (engine, heard) = listening(engine(&sample, Repo::Offload), |event| match event {
        Event::Progress { done, total, .. } if done == total => Some("built".into()),
        Event::Output(_, line) => Some(line.to_owned()),
        Event::TestResult(test) => Some(format!("result of {}", test.name())),
        _ => None,
    });
    let outcome = test(&engine, &TestRequest::suite("clang-vk"));
    let heard = heard.lock().unwrap();
    for wanted in ["built", "-- Configuring done", "result of Basic/add.test"] {
        assert!(heard.iter().any(|it| it.starts_with(wanted)), "{wanted}");
    }
    let results = heard.iter().filter(|it| it.starts_with("result of"));
    assert_eq!(results.count(), outcome.report.tests().len());
}
