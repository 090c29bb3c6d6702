//! The released items of `hlsl-codegraph`.

use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::process::ExitStatus;

use camino::Utf8PathBuf;
use hlsl_codegraph::{
    Defect, Error, Indexer, KINDS, Observer, Origin, Plan, Report, Result, Settings, Start, Step,
    gitignore,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn free_items() {
    const _: [hlsl_worktree::Kind; 3] = KINDS;
    fn result_alias<T, E>(it: Result<T, E>) -> std::result::Result<T, E> {
        it
    }
    let _: fn(Result<()>) -> Result<(), Error> = |it| it;
    let _: fn(
        &hlsl_worktree::Workspace,
        &hlsl_worktree::Worktree,
        &hlsl_fs::Environment,
    ) -> Vec<Utf8PathBuf> = hlsl_codegraph::generated_files;
    let _: fn(&hlsl_worktree::Worktree) -> Result<()> = hlsl_codegraph::reveal_back_ends;
}

fn gitignore_free_items() {
    let _: fn(
        &hlsl_worktree::Worktree,
        &hlsl_fs::Environment,
        &dyn Observer,
    ) -> Result<gitignore::Status> = gitignore::hide;
    fn lifted<T>(
        worktree: &hlsl_worktree::Worktree,
        env: &hlsl_fs::Environment,
        observer: &dyn Observer,
        operation: impl FnOnce() -> T,
    ) -> Result<T> {
        gitignore::lifted(worktree, env, observer, operation)
    }
    let _: fn(&hlsl_worktree::Worktree, &hlsl_fs::Environment) -> Result<bool> =
        gitignore::needs_restoring;
    let _: fn(&hlsl_worktree::Worktree, &hlsl_fs::Environment, &dyn Observer) -> Result<bool> =
        gitignore::restore;
    let _: fn(&hlsl_worktree::Worktree, &hlsl_fs::Environment) -> Result<gitignore::Status> =
        gitignore::status;
}

fn defect(it: Defect) {
    implements!(Defect: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Defect: Clone + Debug + Display + Eq + PartialEq + std::error::Error);
    match it {
        Defect::Missing => {}
        Defect::Linked => {}
        Defect::Corrupt { cause } => {
            let _: String = cause;
        }
        Defect::Incomplete => {}
        Defect::OtherVersion { version } => {
            let _: String = version;
        }
        Defect::OtherLanguage {
            suffix,
            found,
            wanted,
        } => {
            let _: String = suffix;
            let _: String = found;
            let _: String = wanted;
        }
        _ => {}
    }
}

fn error(it: Error) {
    implements!(Error: Send + Sync + Unpin);
    implements!(Error: Debug + Display + From<hlsl_fs::Error> + From<hlsl_worktree::Error> + From<std::io::Error> + std::error::Error);
    match it {
        Error::ProgramMissing => {}
        Error::Spawn { program, cause } => {
            let _: String = program;
            let _: std::io::Error = cause;
        }
        Error::Failed {
            command,
            status,
            output,
        } => {
            let _: String = command;
            let _: ExitStatus = status;
            let _: String = output;
        }
        Error::UnexpectedOutput { command, cause } => {
            let _: String = command;
            let _: String = cause;
        }
        Error::NoCode { path, kind } => {
            let _: Utf8PathBuf = path;
            let _: hlsl_worktree::Kind = kind;
        }
        Error::InvalidScope { path, cause } => {
            let _: Utf8PathBuf = path;
            let _: String = cause;
        }
        Error::MisspeltKey { path, key, near } => {
            let _: Utf8PathBuf = path;
            let _: String = key;
            let _: Vec<String> = near;
        }
        Error::NotASibling { path, kind } => {
            let _: Utf8PathBuf = path;
            let _: hlsl_worktree::Kind = kind;
        }
        Error::UnusableSeed { path, defect } => {
            let _: Utf8PathBuf = path;
            let _: Defect = defect;
        }
        Error::UnusableResult { path, defect } => {
            let _: Utf8PathBuf = path;
            let _: Defect = defect;
        }
        Error::ForeignIndex { path, found } => {
            let _: Utf8PathBuf = path;
            let _: Utf8PathBuf = found;
        }
        Error::BackEndsMissing { dir } => {
            let _: Utf8PathBuf = dir;
        }
        Error::UnterminatedBlock { path } => {
            let _: Utf8PathBuf = path;
        }
        Error::LinkedGitignore { path } => {
            let _: Utf8PathBuf = path;
        }
        Error::Database { path, cause } => {
            let _: Utf8PathBuf = path;
            let _: String = cause;
        }
        Error::Interrupted => {}
        Error::Worktree(a) => {
            let _: hlsl_worktree::Error = a;
        }
        Error::Fs(a) => {
            let _: hlsl_fs::Error = a;
        }
        _ => {}
    }
}

fn indexer<'a>() {
    implements!(Indexer<'a>: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Indexer<'a>: Debug);
    let _: fn(
        &'a hlsl_worktree::Workspace,
        &'a Settings,
        &hlsl_fs::Environment,
    ) -> Result<Indexer<'a>> = Indexer::new;
    let _: fn(&Indexer<'a>) -> String = Indexer::version;
    let _: fn(&Indexer<'a>, &hlsl_worktree::Worktree, Start<'_>) -> Result<Plan> = Indexer::plan;
    let _: fn(&Indexer<'a>, &hlsl_worktree::Worktree, Start<'_>, &dyn Observer) -> Result<Report> =
        Indexer::update;
}

struct WholeObserver<'a>(&'a dyn Observer);

impl Observer for WholeObserver<'_> {
    fn holder(&self) -> String {
        Observer::holder(self.0)
    }

    fn waiting(&self, _holder: &str) {
        Observer::waiting(self.0, _holder)
    }

    fn step(&self, _step: &Step) {
        Observer::step(self.0, _step)
    }

    fn is_interrupted(&self) -> bool {
        Observer::is_interrupted(self.0)
    }
}

struct LeastObserver<'a>(&'a dyn Observer);

impl Observer for LeastObserver<'_> {}

const _: fn(&()) -> &dyn Observer = |it| it;

fn origin(it: Origin) {
    implements!(Origin: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Origin: Clone + Copy + Debug + Eq + PartialEq + Serialize);
    match it {
        Origin::Built => {}
        Origin::Seeded => {}
        Origin::Refreshed => {}
        _ => {}
    }
}

fn plan() {
    implements!(Plan: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Plan: Debug);
    let _: fn(&Plan) -> &[Step] = Plan::steps;
}

fn report(it: Report) {
    implements!(Report: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Report: Clone + Debug + Serialize);
    let Report {
        index,
        origin,
        seeded_from,
        bytes,
        files,
        back_end_files,
        symbols,
        own_scope,
        gitignore,
        warnings,
        ..
    } = it;
    let _: Utf8PathBuf = index;
    let _: Origin = origin;
    let _: Option<Utf8PathBuf> = seeded_from;
    let _: u64 = bytes;
    let _: usize = files;
    let _: usize = back_end_files;
    let _: u64 = symbols;
    let _: bool = own_scope;
    let _: gitignore::Status = gitignore;
    let _: Vec<String> = warnings;
}

fn settings() {
    implements!(Settings: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Settings: Clone + Debug + Default + DeserializeOwned + Eq + PartialEq + Serialize);
}

fn start<'a>(it: Start<'a>) {
    implements!(Start<'a>: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Start<'a>: Clone + Copy + Debug + Default);
    match it {
        Start::Best => {}
        Start::Fresh => {}
        Start::From(a) => {
            let _: &'a hlsl_worktree::Worktree = a;
        }
        _ => {}
    }
}

fn step(it: Step) {
    implements!(Step: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Step: Clone + Debug + Serialize);
    let Step {
        reason, argv, cwd, ..
    } = it;
    let _: String = reason;
    let _: Vec<String> = argv;
    let _: Option<Utf8PathBuf> = cwd;
    let _: fn(&Step) -> bool = Step::writes_index;
}

fn gitignore_status(it: gitignore::Status) {
    implements!(gitignore::Status: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(gitignore::Status: Clone + Copy + Debug + Default + Eq + PartialEq + Serialize);
    let gitignore::Status {
        block,
        hidden,
        edited,
        ..
    } = it;
    let _: bool = block;
    let _: bool = hidden;
    let _: bool = edited;
}
