use hd_testkit::{Repo, Snapshot};
use hlsl_codegraph::{Defect, Error, Origin, Start};

use crate::{Fixture, NEW, database, define, finds};

#[test]
fn a_snapshot_has_what_was_committed_and_nothing_of_an_open_write() {
    let fixture = Fixture::new(NEW);
    fixture.update(&fixture.llvm);
    let writer = database(&fixture.llvm);
    let sql = "PRAGMA wal_autocheckpoint = 0;
               UPDATE nodes SET name = 'onlyInTheWal' WHERE name = 'lowerIntrinsic';
               BEGIN; DELETE FROM nodes;";
    writer.execute_batch(sql).unwrap();

    let linked = fixture.sample.add_worktree(Repo::Llvm, "b");
    assert_eq!(fixture.update(&linked).origin, Origin::Seeded);
    assert!(finds(&linked, "onlyInTheWal"));
}

#[test]
fn the_closest_sibling_is_the_seed_and_equal_times_fool_nobody() {
    let fixture = Fixture::new(NEW);
    fixture.update(&fixture.llvm);
    let [near, new] = ["near", "new"].map(|name| fixture.sample.add_worktree(Repo::Llvm, name));
    for (checkout, function) in [(&near, "versionOne"), (&new, "versionTwo")] {
        define(checkout, "llvm/lib/New.cpp", function);
        let file = std::fs::File::options()
            .write(true)
            .open(checkout.join("llvm/lib/New.cpp"));
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000);
        file.unwrap().set_modified(time).unwrap();
    }
    fixture.update(&near);

    let before = Snapshot::of(fixture.sample.dir());
    let root = fixture.worktree(&fixture.llvm);
    let plan = fixture.plan(&near, Start::From(&root)).unwrap();
    assert!(
        plan.steps()
            .iter()
            .any(|step| step.reason == "copy the index of llvm-project")
    );
    before.assert_unchanged();

    assert_eq!(fixture.update(&new).seeded_from, Some(near));
    assert!(finds(&new, "versionTwo") && !finds(&new, "versionOne"));
}

#[test]
fn an_unsuitable_index_is_neither_synced_nor_copied() {
    let fixture = Fixture::new(NEW);
    fixture.update(&fixture.llvm);
    let root = fixture.worktree(&fixture.llvm);
    let linked = fixture.worktree(&fixture.sample.add_worktree(Repo::Llvm, "b"));
    let changes = [
        (
            "UPDATE files SET path = 'a.inc', language = 'php' WHERE rowid = 1",
            "as php",
        ),
        (
            "UPDATE project_metadata SET value = '9.0.0' WHERE key = 'indexed_with_version'",
            "9.0.0",
        ),
        (
            "UPDATE project_metadata SET value = 'indexing' WHERE key = 'index_state'",
            "incomplete",
        ),
        ("DROP TABLE project_metadata", "corrupt"),
    ];
    fixture.with_indexer(|indexer| {
        let last_step = |worktree| {
            indexer
                .plan(worktree, Start::Best)
                .unwrap()
                .steps()
                .last()
                .unwrap()
                .clone()
        };
        for (sql, cause) in changes {
            database(&fixture.llvm)
                .execute_batch(&format!("PRAGMA foreign_keys = 0; {sql}"))
                .unwrap();
            assert!(last_step(&root).reason.contains(cause), "{sql}");
            assert_eq!(last_step(&linked).reason, "index every file");
            let refusal = indexer.plan(&linked, Start::From(&root)).unwrap_err();
            assert!(refusal.to_string().contains(cause), "{refusal}");
        }
        let refusal = indexer.plan(&root, Start::From(&linked));
        assert!(matches!(
            refusal,
            Err(Error::UnusableSeed {
                defect: Defect::Missing,
                ..
            })
        ));
        let refusal = indexer.plan(&root, Start::From(&root));
        assert!(matches!(refusal, Err(Error::NotASibling { .. })));
    });
}

#[test]
fn a_link_to_a_siblings_index_becomes_a_copy() {
    let fixture = Fixture::new(NEW);
    fixture.update(&fixture.llvm);
    let linked = fixture.sample.add_worktree(Repo::Llvm, "b");
    hlsl_fs::symlink(&fixture.llvm.join(".codegraph"), &linked.join(".codegraph")).unwrap();
    define(&linked, "llvm/lib/New.cpp", "onlyOnBranch");

    fixture.update(&linked);
    assert!(!linked.join(".codegraph").is_symlink() && finds(&linked, "onlyOnBranch"));
    assert!(finds(&fixture.llvm, "lowerIntrinsic") && !finds(&fixture.llvm, "onlyOnBranch"));
}
