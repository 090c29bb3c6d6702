use std::cell::OnceCell;

use hd_testkit::{Running, write};
use hlsl_codegraph::{Observer, Origin, Start};

use crate::{Fixture, NEW, OLD, database, define, finds};

#[test]
fn damage_that_a_sync_would_not_notice_is_rebuilt() {
    let fixture = Fixture::new(NEW);
    fixture.update(&fixture.llvm);
    let sql = "SELECT (rootpage - 1) * page_size FROM sqlite_master, pragma_page_size \
               WHERE name = 'edges'";
    let page: u32 = database(&fixture.llvm)
        .query_row(sql, [], |row| row.get(0))
        .unwrap();
    let path = fixture.llvm.join(".codegraph/codegraph.db");
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[page as usize..][..512].fill(0xff);

    for damaged in [&bytes[..bytes.len() / 2], b"not a database", b"", &bytes] {
        write(&path, damaged);
        assert!(fixture.planned(&fixture.llvm).contains("is corrupt"));
    }
    assert_eq!(fixture.update(&fixture.llvm).origin, Origin::Built);
    assert!(finds(&fixture.llvm, "lowerIntrinsic"));
}

/// Kills the holder of CodeGraph's lock once it is waited for, and leaves it a
/// zombie, which CodeGraph takes for alive.
struct EndsTheHolder {
    holder: Running,
    waited_for: OnceCell<String>,
}

impl Observer for EndsTheHolder {
    fn waiting(&self, holder: &str) {
        self.waited_for.set(holder.into()).unwrap();
        self.holder.signal("KILL");
    }
}

#[test]
fn another_codegraph_is_waited_for_and_its_stale_lock_cleared() {
    let fixture = Fixture::new(OLD);
    fixture.update(&fixture.llvm);
    define(&fixture.llvm, "llvm/lib/New.cpp", "addedLater");
    let holder = fixture
        .sample
        .run("sleep", &fixture.llvm)
        .arg("600")
        .spawn();
    let pid = holder.id().to_string();
    write(fixture.llvm.join(".codegraph/codegraph.lock"), &pid);

    let observer = EndsTheHolder {
        holder,
        waited_for: OnceCell::new(),
    };
    let report = fixture.run(&fixture.llvm, Start::Best, &observer).unwrap();
    assert_eq!(
        observer.waited_for.get().unwrap(),
        &format!("CodeGraph, process {pid}")
    );
    assert_eq!(report.origin, Origin::Refreshed);
    assert!(finds(&fixture.llvm, "addedLater"));
}
