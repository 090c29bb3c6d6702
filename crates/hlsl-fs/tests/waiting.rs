//! Waiting for a lock that another thread holds.

use std::cell::{Cell, RefCell};

use camino::Utf8PathBuf;
use hlsl_fs::{Access, Error, Lock};

fn lock_file() -> (tempfile::TempDir, Utf8PathBuf) {
    let dir = tempfile::tempdir().unwrap();
    let file = hlsl_fs::canonicalize(dir.path()).unwrap().join("lock");
    (dir, file)
}

#[test]
fn a_cancelled_wait_names_the_holder_once_and_leaves_no_note() {
    let (_dir, file) = lock_file();
    let _held = Lock::acquire(&file, Access::Shared, "first", |_| panic!()).unwrap();
    let told = RefCell::new(Vec::new());
    let on_wait = |holders: &[String]| told.borrow_mut().extend_from_slice(holders);
    let is_cancelled = || !told.borrow().is_empty();
    let waited = Lock::wait(&file, Access::Exclusive, "second", on_wait, is_cancelled);
    assert!(matches!(waited, Err(Error::Interrupted)));
    assert_eq!(*told.borrow(), ["first"]);
    assert_eq!(Lock::holders(&file), ["first"]);
}

#[test]
fn a_wait_ends_when_the_lock_is_released() {
    let (_dir, file) = lock_file();
    let held = Cell::new(Lock::try_acquire(&file, Access::Exclusive, "first").unwrap());
    let release = |_: &[String]| drop(held.take().unwrap());
    let lock = Lock::wait(&file, Access::Exclusive, "second", release, || false).unwrap();
    assert!(!lock.was_abandoned());
    assert_eq!(Lock::holders(&file), ["second"]);
}

#[test]
fn threads_exclude_each_other() {
    let (_dir, file) = lock_file();
    let tally = file.with_file_name("tally");
    let add_one = || {
        let _lock = Lock::acquire(&file, Access::Exclusive, "a thread", |_| ()).unwrap();
        let marks = hlsl_fs::read_text(&tally).unwrap().unwrap_or_default();
        hlsl_fs::replace(&tally, marks + "x").unwrap();
    };
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..25).for_each(|_| add_one()));
        }
    });
    assert_eq!(hlsl_fs::read_text(&tally).unwrap().unwrap().len(), 100);
}

#[test]
#[cfg(unix)]
fn a_released_lock_is_free_while_another_thread_starts_children() {
    let (_dir, file) = lock_file();
    std::thread::scope(|scope| {
        let starter = scope.spawn(|| {
            for _ in 0..100 {
                std::process::Command::new("true").status().unwrap();
            }
        });
        while !starter.is_finished() {
            let lock = Lock::try_acquire(&file, Access::Exclusive, "me").unwrap();
            assert!(lock.is_some());
        }
    });
}
