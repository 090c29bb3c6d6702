//! What a run of tests is taken to show.

use hd_testkit::{Point, Repo, Sample};
use hlsl_engine::{TestRequest, Verdict};
use hlsl_triage::RunState;

use crate::{engine, test};

const LITS_OWN_LINES: &str = "\
cat <<'END' | tee /dev/stderr
********************
  interrupted by user, skipping remaining tests
warning: reached timeout, skipping remaining tests
warning: input 'x' contained no tests
error: filter did not match any tests (of 1).
END";

#[test]
fn what_a_test_prints_is_not_taken_for_lits_own_word() {
    let sample = Sample::new();
    let engine = engine(&sample, Repo::Offload);
    let mut request = TestRequest::suite("clang-vk");
    request.lit_args = vec!["--show-all".into()];

    sample.hook(Point::Test, LITS_OWN_LINES);
    let outcome = test(&engine, &request);
    assert!(outcome.passed(), "{:?}", outcome.verdict);
    assert_eq!(outcome.state, RunState::Complete);

    sample.hook(Point::Test, &format!("{LITS_OWN_LINES}\nexit 1"));
    let outcome = test(&engine, &request);
    assert!(matches!(outcome.verdict, Verdict::Failed));
    assert_eq!(outcome.state, RunState::Complete);
    assert!(
        outcome.regressions()[0]
            .output()
            .contains("interrupted by user")
    );
}

#[test]
fn a_baseline_excuses_only_its_own_failures() {
    let sample = Sample::new();
    let engine = engine(&sample, Repo::Offload);
    let mut request = TestRequest::suite("clang-vk");
    request.save = Some("good".into());
    assert!(test(&engine, &request).passed());

    sample.plant_regression(sample.checkout(Repo::Llvm));
    (request.save, request.baseline) = (Some("bad".into()), Some("good".into()));
    let outcome = test(&engine, &request);
    assert!(matches!(outcome.verdict, Verdict::Regressed));
    let names = Vec::from_iter(outcome.regressions().iter().map(|test| test.name()));
    assert_eq!(names, ["Basic/multiply.test"]);

    (request.save, request.baseline) = (None, Some("bad".into()));
    assert!(test(&engine, &request).passed());
}
