#![cfg(target_os = "linux")]

use hd_testkit::{Sample, read, wait_until, write_program};
use hlsl_process::CancelToken;
use hlsl_worktree::{Error, fetch_tag_files_until};

use crate::open;

#[test]
fn a_fetch_keeps_our_terminal_and_is_stopped_with_its_helper() {
    let mut sample = Sample::builder().upstreams_only().build();
    let [helper, stat, into] = ["ssh", "stat", "into"].map(|name| sample.dir().join(name));
    let script = format!("trap '' INT; cat /proc/$$/stat >new; mv new '{stat}'; exec sleep 600");
    write_program(&helper, &script);
    sample.env_mut().set("GIT_SSH", &helper);
    sample.env_mut().set("GIT_ALLOW_PROTOCOL", "ssh");
    fs_err::create_dir(&into).unwrap();
    let (cancel, env) = (CancelToken::default(), sample.env());
    let fetched = std::thread::scope(|scope| {
        let fetch = || fetch_tag_files_until("stand-in:repo", "v1", &["a"], &into, env, &cancel);
        let fetching = scope.spawn(fetch);
        wait_until("the helper runs", || {
            stat.exists() || fetching.is_finished()
        });
        cancel.cancel();
        fetching.join().unwrap()
    });
    assert!(matches!(fetched, Err(Error::Interrupted)), "{fetched:?}");

    let field = |stat: &str, index| stat.split(' ').nth(index).unwrap().to_owned();
    let (pid, group) = (field(&read(&stat), 0), field(&read(&stat), 4));
    assert_eq!(group, field(&read("/proc/self/stat"), 4));
    let now = std::fs::read_to_string(format!("/proc/{pid}/stat"));
    assert!(now.ok().is_none_or(|stat| stat.contains(") Z ")));
}

#[test]
fn the_wait_for_the_repositories_ends() {
    let sample = Sample::new();
    let workspace = open(&sample);
    let _held = workspace.lock_repositories("first", &()).unwrap();
    let cancel = CancelToken::default();
    cancel.cancel();
    let waited = workspace.lock_repositories("second", &cancel);
    assert!(matches!(waited, Err(Error::Interrupted)));
}
