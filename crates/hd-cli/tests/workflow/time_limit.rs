//! The offload suite keeps its limit on a test's time under lit 23.

use hd_testkit::{Repo, Run, Sample, hd, read, write};

/// The real suite's lines, with one second for its 300.
const LIMIT: &str = "
if lit_config.maxIndividualTestTime == 0:
    lit_config.maxIndividualTestTime = 1
";

/// From lit 23 on, the limit is `None` until `--timeout` sets it.
const AS_IN_23: &str = "
if not lit_config.maxIndividualTestTime:
    type(lit_config).maxIndividualTestTime = None
";

fn slow_test_under_lit_23(sample: &Sample) -> impl Fn() -> Run {
    let offload = sample.checkout(Repo::Offload);
    let config = offload.join("test/lit.cfg.py");
    let back_to_22 = "lit_config.maxIndividualTestTime = lit_config.maxIndividualTestTime or 0\n";
    write(&config, read(&config) + AS_IN_23 + LIMIT + back_to_22);
    write(offload.join("test/slow.test"), "# RUN: sleep 3\n");
    move || hd!(sample, offload, "test", "clang-vk", "slow.test")
}

#[test]
fn a_slow_test_is_stopped_unless_the_user_sets_another_limit() {
    let sample = Sample::new();
    let slow = slow_test_under_lit_23(&sample);
    slow().exits(1).says("1 timed out");
    slow().arg("--lit-args=--timeout 600").ok();
}

#[test]
fn without_psutil_the_tests_run_with_a_warning() {
    let sample = Sample::new();
    let slow = slow_test_under_lit_23(&sample);
    write(sample.dir().join("python/psutil.py"), "raise ImportError\n");
    let without = slow().env("PYTHONPATH", sample.dir().join("python"));
    without.ok().says("will not be stopped after 1 s");
}
