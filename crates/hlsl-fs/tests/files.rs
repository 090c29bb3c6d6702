//! The file rules, on a real file system.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use hlsl_fs::{Access, Error, Lock};

fn scratch() -> (tempfile::TempDir, Utf8PathBuf) {
    let temp = tempfile::tempdir().unwrap();
    let dir = hlsl_fs::canonicalize(temp.path()).unwrap();
    (temp, dir)
}

#[cfg(unix)]
#[test]
fn replacing_follows_a_symlink_and_keeps_the_mode() {
    use std::os::unix::fs::PermissionsExt;
    let (_temp, dir) = scratch();
    hlsl_fs::symlink("real".into(), &dir.join("link")).unwrap();
    hlsl_fs::replace(&dir.join("link"), "first").unwrap();
    std::fs::set_permissions(dir.join("real"), PermissionsExt::from_mode(0o640)).unwrap();
    hlsl_fs::replace(&dir.join("link"), "second").unwrap();

    assert!(dir.join("link").is_symlink());
    assert_eq!(std::fs::read(dir.join("real")).unwrap(), b"second");
    let mode = dir.join("real").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o640);
}

#[test]
fn text_loses_its_byte_order_mark_and_has_a_size_limit() {
    let (_temp, dir) = scratch();
    let file = dir.join("text");
    assert_eq!(hlsl_fs::read_text(&file).unwrap(), None);
    std::fs::write(&file, "\u{feff}a = 1").unwrap();
    assert_eq!(hlsl_fs::read_text(&file).unwrap().unwrap(), "a = 1");
    std::fs::write(&file, vec![b' '; hlsl_fs::TEXT_LIMIT as usize + 1]).unwrap();
    let error = hlsl_fs::read_text(&file).unwrap_err();
    assert!(matches!(error, Error::TooLarge { .. }));
}

#[test]
fn a_newer_state_file_is_neither_read_nor_overwritten() {
    let (_temp, dir) = scratch();
    let file = dir.join("state.json");
    hlsl_fs::write_state(&file, 2, &BTreeMap::from([("count", 7)])).unwrap();

    let older = hlsl_fs::write_state(&file, 1, &BTreeMap::from([("count", 0)]));
    assert!(matches!(older, Err(Error::NewerFormat { found: 2, .. })));
    assert!(hlsl_fs::read_state::<BTreeMap<String, u32>>(&file, 1).is_err());
    let kept: BTreeMap<String, u32> = hlsl_fs::read_state(&file, 2).unwrap().unwrap();
    assert_eq!(kept["count"], 7);
}

#[test]
fn readers_share_a_lock_and_a_writer_is_told_whom_it_waits_for() {
    let (_temp, dir) = scratch();
    let file = dir.join("locks/tree.lock");
    let first = Lock::try_acquire(&file, Access::Shared, "first").unwrap();
    let second = Lock::try_acquire(&file, Access::Shared, "second").unwrap();
    assert!(second.is_some() && Lock::is_held(&file));
    drop(second);

    let mut waited_for = Vec::new();
    let writer = Lock::acquire(&file, Access::Exclusive, "writer", |holders| {
        waited_for = holders.to_vec();
        drop(first);
    });
    assert_eq!(waited_for, ["first"]);
    assert!(!writer.unwrap().was_abandoned());
    assert!(!Lock::is_held(&file));
}

#[test]
fn removing_a_tree_finishes_an_interrupted_removal() {
    let (_temp, dir) = scratch();
    hlsl_fs::replace(&dir.join(".hd-trash-build/old.o"), "").unwrap();
    hlsl_fs::replace(&dir.join("build/new.o"), "").unwrap();
    hlsl_fs::remove_tree(&dir.join("build")).unwrap();
    assert_eq!(dir.read_dir().unwrap().count(), 0);
}

#[test]
fn a_path_that_does_not_exist_is_still_normalised() {
    let (_temp, dir) = scratch();
    let resolved = hlsl_fs::resolve_path(&dir.join("a/./b/../c"));
    assert_eq!(resolved, dir.join("a/c"));
}

#[test]
fn a_state_file_that_is_too_large_or_too_deep_is_refused_and_can_be_replaced() {
    let temp = tempfile::tempdir().unwrap();
    let path = hlsl_fs::canonicalize(temp.path())
        .unwrap()
        .join("state.json");
    let read = || hlsl_fs::read_state::<serde::de::IgnoredAny>(&path, 1);
    let nested = |depth| {
        let lists = "[".repeat(depth) + &"]".repeat(depth);
        hlsl_fs::replace(&path, format!(r#"{{"version": 1, "a": {lists}}}"#)).unwrap();
    };
    nested(hlsl_fs::NESTING_LIMIT - 1);
    read().unwrap();
    nested(hlsl_fs::NESTING_LIMIT);
    assert!(matches!(read(), Err(hlsl_fs::Error::TooDeep { .. })));
    std::fs::File::create(&path)
        .unwrap()
        .set_len(1 << 40)
        .unwrap();
    assert!(matches!(read(), Err(hlsl_fs::Error::TooLarge { .. })));
    hlsl_fs::write_state(&path, 1, &serde_json::json!({})).unwrap();
    read().unwrap();
}

#[test]
fn a_mirror_shows_a_file_or_a_directory_and_its_removal_leaves_them() {
    let temporary = tempfile::tempdir().unwrap();
    let dir = hlsl_fs::canonicalize(temporary.path()).unwrap();
    let (header, prefix) = (dir.join("include/deep/a.h"), dir.join("prefix"));
    hlsl_fs::replace(&header, "text").unwrap();
    std::fs::create_dir(&prefix).unwrap();
    hlsl_fs::mirror(&dir.join("include"), &prefix.join("include")).unwrap();
    hlsl_fs::mirror("include/deep/a.h".into(), &prefix.join("b.h")).unwrap();
    let text = |path| std::fs::read_to_string(path).unwrap();
    assert_eq!(
        ["include/deep/a.h", "b.h"].map(|it| text(prefix.join(it))),
        ["text"; 2]
    );
    hlsl_fs::remove_tree(&prefix).unwrap();
    assert_eq!(text(header), "text");
}
