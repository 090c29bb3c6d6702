//! Names and red tests belong to a worktree, wherever it goes and whatever is pruned.

use std::fs;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_triage::{Error, Locator, Owner, Recording, Run, RunState, Setup, Store};
use proptest::prelude::*;

use crate::logs::report;

/// A worktree is a file that holds its identity.
#[derive(Debug)]
struct Files(Utf8PathBuf);

impl Locator for Files {
    fn birth(&self, _: &Utf8Path) -> Option<String> {
        None
    }

    fn locate(&self, _: &Utf8Path, identity: &str, _: Option<&str>) -> Option<Utf8PathBuf> {
        let mut paths = self
            .0
            .read_dir_utf8()
            .unwrap()
            .map(|it| it.unwrap().into_path());
        paths.find(|path| fs::read_to_string(path).is_ok_and(|text| text == identity))
    }
}

struct Scene {
    _temp: tempfile::TempDir,
    root: Utf8PathBuf,
    store: Store,
}

impl Scene {
    /// The worktrees `a` and `b`, and a store that keeps one run.
    fn new() -> Self {
        let temp = tempfile::tempdir().unwrap();
        let root = hlsl_fs::canonicalize(temp.path()).unwrap();
        for name in ["a", "b"] {
            fs::write(root.join(name), name).unwrap();
        }
        let store = Store::new(root.join("runs"), &root).with_limits(1, u64::MAX);
        Self {
            store: store.with_locator(Files(root.clone())),
            _temp: temp,
            root,
        }
    }

    fn place(&self, name: &str) -> (Utf8PathBuf, String) {
        let path = self.root.join(name);
        (path.clone(), fs::read_to_string(path).unwrap())
    }

    fn owner(&self, name: &str) -> Owner {
        let (path, identity) = self.place(name);
        Owner::new(&path, Some(&identity))
    }

    fn begin(&self, worktree: &str) -> Recording {
        let (path, identity) = self.place(worktree);
        self.store
            .begin(&path, Some(&identity), Setup::default())
            .unwrap()
    }

    fn record(&self, worktree: &str, tests: &[(&str, &str)]) -> u64 {
        let recording = self.begin(worktree);
        recording
            .finish(&report(tests), RunState::Complete)
            .unwrap()
            .id()
    }

    fn red(&self, worktree: &str) -> Result<Vec<String>, Error> {
        let (path, identity) = self.place(worktree);
        let red = self
            .store
            .history(&path, Some(&identity))?
            .last_failures()?;
        Ok(red.tests().iter().map(|test| test.name().into()).collect())
    }

    fn swap(&self) {
        for (from, to) in [("a", "c"), ("b", "a"), ("c", "b")] {
            fs::rename(self.root.join(from), self.root.join(to)).unwrap();
        }
    }

    fn namings(&self, name: &str) -> Vec<(Owner, u64)> {
        let namings = self.store.namings(name).unwrap().into_iter();
        namings.map(|naming| (naming.owner, naming.run)).collect()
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
}

#[test]
fn each_worktree_has_its_own_names_which_follow_it_and_keep_their_runs() {
    let scene = Scene::new();
    let (store, name) = (&scene.store, "before");
    for worktree in ["a", "b", "a", "b"] {
        scene.record(worktree, &[]);
    }
    assert_eq!(store.set_name_in(&scene.owner("a"), name, 1).unwrap(), None);
    assert_eq!(store.set_name_in(&scene.owner("b"), name, 2).unwrap(), None);
    scene.swap();
    let (a, b) = (scene.owner("a"), scene.owner("b"));
    assert_eq!(scene.namings(name), [(a.clone(), 2), (b.clone(), 1)]);
    assert_eq!(store.named(name).unwrap().worktree(), a.worktree());
    assert!(store.prune().unwrap().is_empty());

    assert_eq!(store.set_name_in(&b, name, 3).unwrap(), Some(1));
    assert_eq!(
        store.list().unwrap().names,
        [(name.into(), 2), (name.into(), 3)]
    );
    assert_eq!(store.forget_name_in(&a, name).unwrap(), Some(2));
    assert_eq!(store.forget_name_in(&a, name).unwrap(), None);
    assert_eq!(store.prune().unwrap(), [1, 2]);
    assert_eq!(store.forget_name_in(&b, name).unwrap(), Some(3));
    assert!(matches!(store.namings(name), Err(Error::NoSuchName { .. })));
}

#[test]
fn a_name_in_the_first_format_belongs_to_the_worktree_of_its_run() {
    let scene = Scene::new();
    scene.record("a", &[]);
    scene.record("b", &[]);
    let file = scene.root.join("runs/names/base.json");
    hlsl_fs::replace(&file, include_str!("fixtures/runs-v1/names/base.json")).unwrap();
    scene
        .store
        .set_name_in(&scene.owner("b"), "base", 2)
        .unwrap();
    assert_eq!(
        scene.namings("base"),
        [(scene.owner("b"), 2), (scene.owner("a"), 1)]
    );
    let stored = fs::read_to_string(&file).unwrap();
    assert_eq!(
        stored,
        include_str!("fixtures/name-of-two-worktrees-1.json")
    );

    fs::write(&file, "{").unwrap();
    assert!(
        scene
            .store
            .set_name_in(&scene.owner("b"), "base", 2)
            .is_err()
    );
}

#[test]
fn a_run_that_ends_late_still_counts() {
    let scene = Scene::new();
    scene.record("a", &[("old", "FAIL")]);
    scene.record("a", &[("x", "PASS")]);
    let slow = scene.begin("a");
    scene.record("a", &[("x", "PASS")]);
    scene.record("a", &[("x", "PASS")]);
    assert_eq!(scene.store.prune().unwrap(), [1]);
    let stored = fs::read_to_string(scene.root.join("runs/2/red-before.json")).unwrap();
    assert_eq!(stored, include_str!("fixtures/red-before-1.json"));
    assert_eq!(scene.red("a").unwrap(), ["old"]);
    slow.finish(&report(&[("late", "FAIL")]), RunState::Complete)
        .unwrap();
    assert_eq!(scene.store.prune().unwrap(), [2, 3, 4]);
    assert_eq!(scene.red("a").unwrap(), ["late", "old"]);
}

#[test]
fn red_tests_that_cannot_be_read_are_neither_passed_over_nor_pruned() {
    let scene = Scene::new();
    scene.record("a", &[("x", "FAIL")]);
    for worktree in ["a", "b", "b"] {
        scene.record(worktree, &[("y", "FAIL")]);
    }
    let file = scene.root.join("runs/1/tests.json");
    fs::write(&file, "{").unwrap();
    for error in [
        scene.red("a").unwrap_err(),
        scene.store.prune().unwrap_err(),
    ] {
        assert!(
            error.to_string().contains(&format!(
                "1{}tests.json is damaged",
                std::path::MAIN_SEPARATOR
            )),
            "{error}"
        );
    }
    assert_eq!(scene.ids(), [4, 2, 1]);
    fs::remove_file(file).unwrap();
    assert_eq!(scene.store.prune().unwrap(), [1]);
    assert_eq!(scene.red("a").unwrap(), ["y"]);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]

    #[test]
    fn no_pruning_naming_or_move_changes_what_is_red(
        steps in prop::collection::vec((0..2usize, 0..3usize, 0..3usize, 0..6u8), 1..20),
    ) {
        let scene = Scene::new();
        let mut model = [[false; 3]; 2];
        let (worktrees, tests) = (["a", "b"], ["x", "y", "z"]);
        for (worktree, test, code, then) in steps {
            let code = ["PASS", "FAIL", "SKIPPED"][code];
            let id = scene.record(worktrees[worktree], &[(tests[test], code)]);
            model[worktree][test] = code == "FAIL" || (code == "SKIPPED" && model[worktree][test]);
            match then {
                0 => _ = scene.store.set_name_in(&scene.owner(worktrees[worktree]), "n", id).unwrap(),
                1 => {
                    scene.swap();
                    model.reverse();
                }
                _ => {
                    scene.store.prune().unwrap();
                    prop_assert!(scene.ids().len() <= 4);
                }
            }
            for (worktree, reds) in worktrees.iter().zip(model) {
                let red = tests.iter().zip(reds).filter(|(_, is_red)| *is_red);
                prop_assert_eq!(scene.red(worktree).unwrap(), Vec::from_iter(red.map(|it| *it.0)));
            }
        }
    }
}
