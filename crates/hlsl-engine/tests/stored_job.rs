//! A job that version 1 stored opens whole.

use camino::Utf8Path;
use hlsl_engine::{Engine, Environment, JobState};

#[test]
fn a_job_of_version_1_is_read() {
    let state = tempfile::tempdir().unwrap();
    let state = Utf8Path::from_path(state.path()).unwrap();
    fs_err::create_dir_all(state.join("hd/jobs")).unwrap();
    hd_testkit::copy_tree("tests/fixtures/job-1", state.join("hd/jobs/7"));
    let engine = Engine::new(state, Environment::from_iter([("XDG_STATE_HOME", state)]));
    let job = engine.job(Some(7), None).unwrap();
    assert_eq!(
        (job.state, job.status, job.progress.failed),
        (JobState::Failed, Some(1), 1)
    );
    assert_eq!(job.request.command, ["hd", "test", "clang-vk"]);
    assert_eq!(job.request.worktree.unwrap(), "/ws/offload-test-suite");
}
