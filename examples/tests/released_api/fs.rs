//! The released items of `hlsl-fs`.

use std::ffi::OsStr;
use std::fmt::{Debug, Display};
use std::io::Read;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Access, Environment, Error, Lock, Result, TEXT_LIMIT};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn free_items() {
    fn result_alias<T, E>(it: Result<T, E>) -> std::result::Result<T, E> {
        it
    }
    let _: fn(Result<()>) -> Result<(), Error> = |it| it;
    const _: u64 = TEXT_LIMIT;
    fn canonicalize(path: impl AsRef<Path>) -> Result<Utf8PathBuf> {
        hlsl_fs::canonicalize(path)
    }
    let _: fn(&Utf8Path) -> Result<()> = hlsl_fs::create_ignored_dir;
    let _: fn(&Utf8Path) -> bool = hlsl_fs::is_removable;
    fn near_misses<S: AsRef<str>>(
        typed: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> Vec<String> {
        hlsl_fs::near_misses(typed, candidates)
    }
    fn read_state<T: DeserializeOwned>(path: &Utf8Path, supported: u32) -> Result<Option<T>> {
        hlsl_fs::read_state(path, supported)
    }
    let _: fn(&Utf8Path) -> Result<Option<String>> = hlsl_fs::read_text;
    fn read_text_from(stream: impl Read, path: &Utf8Path) -> Result<String> {
        hlsl_fs::read_text_from(stream, path)
    }
    let _: fn(&Utf8Path) -> Result<()> = hlsl_fs::remove_tree;
    fn replace(path: &Utf8Path, contents: impl AsRef<[u8]>) -> Result<()> {
        hlsl_fs::replace(path, contents)
    }
    let _: fn(&Utf8Path) -> Utf8PathBuf = hlsl_fs::resolve_path;
    let _: fn(&Utf8Path, &Utf8Path) -> Result<()> = hlsl_fs::symlink;
    fn write_state<T: Serialize>(path: &Utf8Path, version: u32, state: &T) -> Result<()> {
        hlsl_fs::write_state(path, version, state)
    }
}

fn access(it: Access) {
    implements!(Access: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Access: Clone + Copy + Debug + Eq + PartialEq);
    match it {
        Access::Shared => {}
        Access::Exclusive => {}
    }
}

fn environment() {
    implements!(Environment: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Environment: Clone + Debug + Default);
    let _: fn() -> Environment = Environment::from_env;
    let _: for<'s> fn(&'s Environment, &str) -> Option<&'s str> = Environment::get;
    let _: for<'s> fn(&'s Environment, &str) -> Option<&'s OsStr> = Environment::get_os;
    fn set(it: &mut Environment, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) {
        Environment::set(it, name, value)
    }
    let _: fn(&mut Environment, &str) = Environment::remove;
    let _: fn(&Environment, &str) -> Option<Utf8PathBuf> = Environment::which;
    fn command(it: &Environment, program: impl AsRef<OsStr>) -> std::process::Command {
        Environment::command(it, program)
    }
    fn from_iterator<K: AsRef<OsStr>, V: AsRef<OsStr>>() {
        fn has<It: FromIterator<(K, V)>, K, V>() {}
        has::<Environment, K, V>();
    }
}

fn error(it: Error) {
    implements!(Error: Send + Sync + Unpin);
    implements!(Error: Debug + Display + From<std::io::Error> + std::error::Error);
    match it {
        Error::Io(a) => {
            let _: std::io::Error = a;
        }
        Error::Write { path, cause } => {
            let _: Utf8PathBuf = path;
            let _: std::io::Error = cause;
        }
        Error::NonUtf8Path { path } => {
            let _: PathBuf = path;
        }
        Error::NotText { path } => {
            let _: Utf8PathBuf = path;
        }
        Error::TooLarge { path, limit } => {
            let _: Utf8PathBuf = path;
            let _: u64 = limit;
        }
        Error::Damaged { path, cause } => {
            let _: Utf8PathBuf = path;
            let _: String = cause;
        }
        Error::NewerFormat {
            path,
            found,
            supported,
        } => {
            let _: Utf8PathBuf = path;
            let _: u32 = found;
            let _: u32 = supported;
        }
        _ => {}
    }
}

fn lock() {
    implements!(Lock: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Lock: Debug);
    fn acquire(
        path: &Utf8Path,
        access: Access,
        holder: &str,
        on_wait: impl FnOnce(&[String]),
    ) -> Result<Lock> {
        Lock::acquire(path, access, holder, on_wait)
    }
    let _: fn(&Utf8Path, Access, &str) -> Result<Option<Lock>> = Lock::try_acquire;
    let _: fn(&Utf8Path) -> bool = Lock::is_held;
    let _: fn(&Utf8Path) -> Vec<String> = Lock::holders;
    let _: fn(&Lock) -> bool = Lock::was_abandoned;
    let _: fn(&Lock) -> SystemTime = Lock::last_use;
    let _: fn(&mut Lock) -> Result<()> = Lock::mark_recovered;
}

const _: fn(hlsl_fs::camino::Utf8PathBuf) -> camino::Utf8PathBuf = |it| it;
