//! The offload suite keeps its limit on a test's time under lit 23.

use hd_testkit::{Repo, Run, Sample, hd, read, write};

/// The real suite's lines, with one second for its 300.
const LIMIT: &str = "
if lit_config.maxIndividualTestTime == 0:
    lit_config.maxIndividualTestTime = 1
";

/// From lit 23 on, the limit is `None` until `--timeout` sets it.
const AS_IN_23: &str = "
as_in_22 = type(lit_config).maxIndividualTestTime
if not lit_config.maxIndividualTestTime:
    type(lit_config).maxIndividualTestTime = None
";

/// Windows' workers load lit anew, and see only a limit that was set lit's own way.
const BACK_TO_22: &str = "
limit = lit_config.maxIndividualTestTime or 0
type(lit_config).maxIndividualTestTime = as_in_22
lit_config.maxIndividualTestTime = limit
";

/// Windows has no `sleep`.
const SLEEP: &str = r#"
import sys
config.substitutions.append(("%nap", f'"{sys.executable}" -c "import time; time.sleep(3)"'))
"#;

fn slow_test_under_lit_23(sample: &Sample) -> impl Fn() -> Run {
    let offload = sample.checkout(Repo::Offload);
    let config = offload.join("test/lit.cfg.py");
    write(
        &config,
        read(&config) + AS_IN_23 + LIMIT + BACK_TO_22 + SLEEP,
    );
    write(offload.join("test/slow.test"), "# RUN: %nap\n");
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
