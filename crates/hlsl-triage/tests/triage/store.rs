use std::fs;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_triage::{Error, Report, Run, RunState, Setup, Store};

use crate::logs::report;

struct Scene {
    _temp: tempfile::TempDir,
    root: Utf8PathBuf,
    store: Store,
}

impl Scene {
    /// A store that keeps two runs.
    fn new() -> Self {
        let temp = tempfile::tempdir().unwrap();
        let root = hlsl_fs::canonicalize(temp.path()).unwrap();
        let store = Store::new(root.join("runs"), &root).with_limits(2, u64::MAX);
        Self {
            _temp: temp,
            root,
            store,
        }
    }

    fn record(&self, worktree: &str, tests: &[(&str, &str)]) -> Run {
        let recording =
            self.store
                .begin(&self.root.join(worktree), Some("first"), Setup::default());
        recording
            .unwrap()
            .finish(&report(tests), RunState::Complete)
            .unwrap()
    }

    fn record_many(&self, count: usize) {
        for _ in 0..count {
            self.record("gone", &[("a", "PASS")]);
        }
    }

    fn ids(&self) -> Vec<u64> {
        self.store
            .list()
            .unwrap()
            .runs
            .iter()
            .map(Run::id)
            .collect()
    }

    fn overwrite(&self, file: &str, text: &str) {
        fs::write(self.root.join("runs").join(file), text).unwrap();
    }
}

fn names(report: &Report) -> Vec<String> {
    let tests = report.tests().iter();
    tests
        .map(|test| format!("{} {}", test.name(), test.status()))
        .collect()
}

#[test]
fn reads_the_first_format_wherever_the_workspace_is() {
    let dir = Utf8Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/triage/fixtures/runs-v1");
    let store = Store::new(dir, "/moved");
    let run = store.named("base").unwrap();
    assert!(run.was_made_in("/moved/offload-test-suite".into(), Some("0f1e2d3c")));
    assert_eq!(run.state(), RunState::Complete);
    assert_eq!(run.setup().checkouts["llvm"].path, "/moved/llvm-project");
    assert_eq!(run.setup().differences(&Setup::default()).len(), 10);
    assert_eq!(
        names(&store.report(&run).unwrap()),
        ["add.test PASS", "mul.test FAIL"]
    );
}

#[test]
fn a_run_reads_back_and_moves_with_its_root() {
    let scene = Scene::new();
    let run = scene.record("offload", &[("a", "FAIL")]);
    assert_eq!(scene.store.report(&run).unwrap(), report(&[("a", "FAIL")]));
    let moved = Store::new(scene.root.join("runs"), "/moved");
    assert_eq!(moved.run(1).unwrap().worktree(), "/moved/offload");
}

#[test]
fn a_run_that_never_finishes_is_interrupted() {
    let scene = Scene::new();
    let recording = scene
        .store
        .begin(&scene.root, None, Setup::default())
        .unwrap();
    let running = scene.store.run(1).unwrap();
    assert!(matches!(
        scene.store.report(&running),
        Err(Error::StillRunning { id: 1 })
    ));
    drop(recording);
    let run = scene.store.run(1).unwrap();
    assert_eq!(run.state(), RunState::Interrupted);
    assert_eq!(scene.store.report(&run).unwrap(), Report::default());
}

#[test]
fn runs_at_once_get_their_own_ids() {
    let scene = Scene::new();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| scene.record_many(2));
        }
    });
    assert_eq!(scene.ids(), (1..=16).rev().collect::<Vec<_>>());
}

#[test]
fn old_runs_go_except_named_running_and_a_worktrees_latest() {
    let scene = Scene::new();
    fs::create_dir(scene.root.join("kept")).unwrap();
    scene.record_many(2);
    scene.store.set_name("fix/base", 1).unwrap();
    scene.record("kept", &[]);
    scene.record("kept", &[]);
    let _running = scene
        .store
        .begin(&scene.root, None, Setup::default())
        .unwrap();
    scene.record_many(3);
    assert_eq!(scene.store.prune().unwrap(), [2, 3, 6]);
    assert_eq!(scene.ids(), [8, 7, 5, 4, 1]);
    assert_eq!(scene.store.list().unwrap().names, [("fix/base".into(), 1)]);

    assert_eq!(scene.store.set_name("fix/base", 4).unwrap(), Some(1));
    assert_eq!(scene.store.prune().unwrap(), [1]);
    scene.store.forget_name("fix/base").unwrap();
    assert!(matches!(
        scene.store.named("fix/base"),
        Err(Error::NoSuchName { .. })
    ));
}

#[test]
fn the_size_limit_spares_the_newest_run_and_clears_a_killed_prune() {
    let scene = Scene::new();
    scene.record_many(3);
    let trash = scene.root.join("runs/.hd-trash-1");
    fs::rename(scene.root.join("runs/1"), &trash).unwrap();
    assert_eq!(scene.store.clone().with_limits(50, 1).prune().unwrap(), [2]);
    assert!(!trash.exists());
}

#[test]
fn a_damaged_record_hides_no_other() {
    let scene = Scene::new();
    scene.record_many(4);
    scene.overwrite("2/run.json", r#"{"version": 2}"#);
    scene.overwrite("3/tests.json", r#"{"version": 1, "tests": []}"#);
    scene.overwrite("4/run.json", r#"{"version": 1, "sta"#);
    let listing = scene.store.list().unwrap();
    assert_eq!((scene.ids(), listing.problems.len()), (vec![3, 1], 2));
    let emptied = scene.store.report(&listing.runs[0]).unwrap_err();
    assert!(emptied.to_string().contains("is damaged"), "{emptied}");
    let history = scene
        .store
        .history(&scene.root.join("gone"), Some("first"))
        .unwrap();
    assert_eq!((history.runs().len(), history.problems().len()), (2, 1));

    scene.record_many(2);
    assert_eq!(
        scene.store.prune().unwrap(),
        [1, 3, 4],
        "a newer release's record stays"
    );
}

#[test]
fn nothing_is_pruned_while_a_name_is_damaged() {
    let scene = Scene::new();
    scene.record_many(4);
    scene.store.set_name("base", 1).unwrap();
    scene.overwrite("names/base.json", "{");
    assert!(scene.store.prune().is_err());
    assert_eq!(scene.ids().len(), 4);
    scene.store.forget_name("base").unwrap();
    assert_eq!(scene.store.prune().unwrap(), [1, 2]);
}

#[test]
fn a_name_is_never_an_id_an_option_or_a_way_out() {
    let scene = Scene::new();
    scene.record_many(1);
    for name in [
        "",
        "12",
        "-x",
        "../x",
        "a b",
        "a\\b",
        "a%b",
        &"x".repeat(101),
    ] {
        assert!(
            matches!(
                scene.store.set_name(name, 1),
                Err(Error::InvalidName { .. })
            ),
            "{name}"
        );
    }
    assert!(matches!(
        scene.store.set_name("base", 2),
        Err(Error::NoSuchRun { id: 2 })
    ));
}

#[test]
fn history_knows_each_tests_last_result_in_one_worktree() {
    let scene = Scene::new();
    scene.record("here", &[("a", "FAIL"), ("b", "FAIL"), ("c", "PASS")]);
    scene.record("here", &[("a", "PASS")]);
    scene.record("here", &[("d", "XPASS")]);
    scene.record("elsewhere", &[("b", "PASS")]);
    let here = scene.root.join("here");
    let history = scene.store.history(&here, Some("first")).unwrap();
    assert_eq!(
        names(&history.last_failures().unwrap()),
        ["b FAIL", "d XPASS"]
    );
    let (previous, sources) =
        history.previous_results(&report(&[("a", "FAIL"), ("b", "PASS"), ("z", "PASS")]));
    assert_eq!(names(&previous), ["a PASS", "b FAIL"]);
    assert_eq!(
        sources.iter().map(|run| run.id()).collect::<Vec<_>>(),
        [2, 1]
    );
    assert!(
        scene
            .store
            .history(&here, Some("reused"))
            .unwrap()
            .runs()
            .is_empty()
    );
}
