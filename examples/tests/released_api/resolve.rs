//! The released items of `hlsl-resolve`.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_resolve::{
    Choices, Distribution, Error, Key, Mode, Pin, PinChange, Pins, Provider, Resolver, Result,
    Source, Sourced,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn free_items() {
    fn choices_alias(it: Choices) -> BTreeMap<Key, String> {
        it
    }
    fn result_alias<T, E>(it: Result<T, E>) -> std::result::Result<T, E> {
        it
    }
    let _: fn(Result<()>) -> Result<(), Error> = |it| it;
    let _: fn(&hlsl_worktree::Worktree) -> Utf8PathBuf = hlsl_resolve::distribution_dir;
    let _: fn(&hlsl_worktree::Worktree) -> Utf8PathBuf = hlsl_resolve::distribution_prefix;
}

fn distribution(it: Distribution) {
    implements!(Distribution: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Distribution: Clone + Debug + Eq + PartialEq);
    match it {
        Distribution::Own { llvm, prefix } => {
            let _: hlsl_worktree::Worktree = llvm;
            let _: Utf8PathBuf = prefix;
        }
        Distribution::Outside(a) => {
            let _: Utf8PathBuf = a;
        }
        Distribution::System(a) => {
            let _: Option<String> = a;
        }
        _ => {}
    }
}

fn error(it: Error) {
    implements!(Error: Send + Sync + Unpin);
    implements!(Error: Debug + Display + From<hlsl_fs::Error> + From<hlsl_worktree::Error> + std::error::Error);
    match it {
        Error::Fs(a) => {
            let _: hlsl_fs::Error = a;
        }
        Error::Worktree(a) => {
            let _: hlsl_worktree::Error = a;
        }
        Error::NoTarget { dir } => {
            let _: Utf8PathBuf = dir;
        }
        Error::InvalidValue {
            key,
            value,
            from,
            allowed,
        } => {
            let _: Key = key;
            let _: String = value;
            let _: Source = from;
            let _: &'static [&'static str] = allowed;
        }
        Error::Unresolved {
            key,
            value,
            from,
            owner,
            cause,
        } => {
            let _: Key = key;
            let _: String = value;
            let _: Source = from;
            let _: Utf8PathBuf = owner;
            let _: Box<Error> = cause;
        }
        Error::NotApplicable { key, kind } => {
            let _: Key = key;
            let _: hlsl_worktree::Kind = kind;
        }
        Error::NotInIntegratedMode { key } => {
            let _: Key = key;
        }
        Error::Empty { key } => {
            let _: Key = key;
        }
        Error::Gone { path } => {
            let _: Utf8PathBuf = path;
        }
        Error::Replaced { path } => {
            let _: Utf8PathBuf = path;
        }
        Error::SeveralOnBranch {
            kind,
            branch,
            matches,
        } => {
            let _: hlsl_worktree::Kind = kind;
            let _: String = branch;
            let _: Vec<Utf8PathBuf> = matches;
        }
        Error::NoPrebuiltDxc => {}
        Error::BadPrebuiltDir { dir } => {
            let _: Utf8PathBuf = dir;
        }
        Error::BadBuildDir { dir } => {
            let _: Utf8PathBuf = dir;
        }
        _ => {}
    }
}

fn key(it: Key) {
    implements!(Key: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Key: Clone + Copy + Debug + DeserializeOwned + Display + Eq + From<hlsl_worktree::Kind> + Hash + Ord + PartialEq + PartialOrd + Serialize);
    match it {
        Key::Llvm => {}
        Key::Dxc => {}
        Key::Offload => {}
        Key::Golden => {}
        Key::Mode => {}
        Key::BuildType => {}
        Key::BuildDir => {}
        Key::DistPrefix => {}
        _ => {}
    }
    const _: &[Key] = Key::ALL;
    let _: fn(Key) -> &'static str = Key::name;
    let _: fn(Key) -> String = Key::variable;
    let _: fn(Key) -> Option<hlsl_worktree::Kind> = Key::kind;
    let _: fn(Key, &str, Source) -> Result<String> = Key::check;
}

fn mode(it: Mode) {
    implements!(Mode: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Mode: Clone + Copy + Debug + Display + Eq + PartialEq + Serialize);
    match it {
        Mode::Standalone => {}
        Mode::Integrated => {}
    }
}

fn pin(it: Pin) {
    implements!(Pin: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Pin: Clone + Debug + DeserializeOwned + Display + Eq + PartialEq + Serialize);
    match it {
        Pin::Text(a) => {
            let _: String = a;
        }
        Pin::Path { path, identity, .. } => {
            let _: Utf8PathBuf = path;
            let _: Option<String> = identity;
        }
        _ => {}
    }
    let _: fn(&Pin, &hlsl_worktree::Workspace) -> String = Pin::absolute;
}

fn pin_change() {
    implements!(PinChange: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(PinChange: Clone + Debug + Eq + PartialEq);
    let _: fn(Key) -> PinChange = PinChange::forget;
    let _: fn(&PinChange) -> Key = PinChange::key;
    let _: fn(&PinChange) -> Option<&Pin> = PinChange::pin;
}

fn pins() {
    implements!(Pins: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Pins: Clone + Debug + Default + DeserializeOwned + Eq + PartialEq + Serialize);
    let _: fn(&hlsl_worktree::Workspace, &hlsl_worktree::Worktree) -> Result<Pins> = Pins::load;
    let _: fn(&Pins, Key) -> Option<&Pin> = Pins::get;
    fn iter(it: &Pins) -> impl Iterator<Item = (Key, &Pin)> {
        Pins::iter(it)
    }
    let _: fn(&hlsl_worktree::Workspace, &hlsl_worktree::Worktree, &[PinChange]) -> Result<()> =
        Pins::update;
    let _: fn(&hlsl_worktree::Workspace, &hlsl_worktree::Worktree) -> Result<()> = Pins::clear;
    let _: fn(&hlsl_worktree::Workspace, &hlsl_worktree::Worktree) -> Result<()> = Pins::delete;
}

fn provider(it: Provider) {
    implements!(Provider: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Provider: Clone + Debug + Display + Eq + PartialEq);
    match it {
        Provider::Worktree(a) => {
            let _: hlsl_worktree::Worktree = a;
        }
        Provider::Directory(a) => {
            let _: Utf8PathBuf = a;
        }
        Provider::System(a) => {
            let _: Option<String> = a;
        }
        _ => {}
    }
    let _: fn(&Provider) -> Option<&hlsl_worktree::Worktree> = Provider::worktree;
}

fn resolver<'a>() {
    implements!(Resolver<'a>: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Resolver<'a>: Clone + Debug);
    let _: fn(
        &Resolver<'a>,
        &hlsl_worktree::Worktree,
        hlsl_worktree::Kind,
    ) -> Result<Option<Sourced<Provider>>> = Resolver::dependency;
    let _: fn(
        &Resolver<'a>,
        &hlsl_worktree::Worktree,
        hlsl_worktree::Kind,
    ) -> Result<Option<Sourced<hlsl_worktree::Worktree>>> = Resolver::nearby;
    let _: fn(&Resolver<'a>, &hlsl_worktree::Worktree) -> Result<Sourced<Mode>> = Resolver::mode;
    let _: fn(&Resolver<'a>, &hlsl_worktree::Worktree) -> Result<Option<Sourced<String>>> =
        Resolver::build_type;
    let _: fn(&Resolver<'a>, &hlsl_worktree::Worktree) -> Result<Sourced<Utf8PathBuf>> =
        Resolver::build_dir;
    let _: fn(&Resolver<'a>, &hlsl_worktree::Worktree) -> Result<Option<Sourced<Distribution>>> =
        Resolver::distribution;
    let _: fn(&Resolver<'a>, &hlsl_worktree::Worktree) -> Result<Vec<PinChange>> =
        Resolver::pin_flags;
    let _: fn(&Resolver<'a>, &hlsl_worktree::Worktree) -> Result<Vec<PinChange>> =
        Resolver::pin_flags_and_variables;
    let _: fn(&Resolver<'a>, &hlsl_worktree::Worktree, &Pins) -> Vec<(Key, Error)> =
        Resolver::broken_pins;
    let _: fn(
        &'a hlsl_worktree::Workspace,
        &'a hlsl_fs::Environment,
        &'a Utf8Path,
    ) -> Resolver<'a> = Resolver::new;
    let _: fn(Resolver<'a>, Choices) -> Resolver<'a> = Resolver::with_flags;
    let _: fn(Resolver<'a>, Choices) -> Resolver<'a> = Resolver::with_settings;
    let _: fn(&Resolver<'a>) -> Resolver<'a> = Resolver::for_prerequisite;
    let _: fn(&Resolver<'a>, &hlsl_worktree::Worktree) -> Resolver<'a> = Resolver::testing_dxc;
    let _: fn(&Resolver<'a>, Option<&hlsl_worktree::Spec>) -> Result<hlsl_worktree::Worktree> =
        Resolver::target;
    let _: fn(&Resolver<'a>, &hlsl_worktree::Worktree) -> Result<()> = Resolver::check_flags;
}

fn source(it: Source) {
    implements!(Source: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Source: Clone + Copy + Debug + Display + Eq + PartialEq + Serialize);
    match it {
        Source::Flag => {}
        Source::Env => {}
        Source::Pin => {}
        Source::Settings => {}
        Source::Branch => {}
        Source::Root => {}
        Source::Prebuilt => {}
        Source::Tree => {}
        Source::Default => {}
        _ => {}
    }
    let _: fn(Source) -> bool = Source::is_named;
}

fn sourced<T>(it: Sourced<T>) {
    implements!(Sourced<String>: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Sourced<String>: Clone + Debug + Eq + PartialEq + Serialize);
    let Sourced { value, source } = it;
    let _: T = value;
    let _: Source = source;
    fn new<T>(value: T, source: Source) -> Sourced<T> {
        Sourced::new(value, source)
    }
}
