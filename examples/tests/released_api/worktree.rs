//! The released items of `hlsl-worktree`.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_worktree::{
    Breakage, CloneDepth, CommitRange, Effect, Error, Kind, Loss, Observer, Outcome, Plan,
    RemoveOptions, Result, Scratch, SetupOptions, Snapshot, Spec, Step, Turn, Work, Workspace,
    Worktree,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn free_items() {
    fn result_alias<T, E>(it: Result<T, E>) -> std::result::Result<T, E> {
        it
    }
    let _: fn(Result<()>) -> Result<(), Error> = |it| it;
    let _: fn(&str, &str, &[&str], &Utf8Path, &hlsl_fs::Environment) -> Result<()> =
        hlsl_worktree::fetch_tag_files;
}

fn breakage(it: Breakage) {
    implements!(Breakage: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Breakage: Clone + Debug + Display + Eq + PartialEq);
    match it {
        Breakage::Relocated => {}
        Breakage::Deleted => {}
        Breakage::Orphaned { git_dir } => {
            let _: Utf8PathBuf = git_dir;
        }
        _ => {}
    }
}

fn clone_depth(it: CloneDepth) {
    implements!(CloneDepth: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(CloneDepth: Clone + Copy + Debug + Default + Eq + PartialEq);
    match it {
        CloneDepth::Shallow => {}
        CloneDepth::Blobless => {}
        CloneDepth::Full => {}
        _ => {}
    }
}

fn commit_range(it: CommitRange) {
    implements!(CommitRange: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(CommitRange: Clone + Debug + Eq + PartialEq);
    let CommitRange {
        good,
        base,
        commits,
        ..
    } = it;
    let _: String = good;
    let _: String = base;
    let _: Vec<(String, Vec<String>)> = commits;
}

fn effect(it: Effect) {
    implements!(Effect: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Effect: Clone + Debug + Eq + PartialEq + Serialize);
    match it {
        Effect::Cloned { url } => {
            let _: String = url;
        }
        Effect::Adopted => {}
        Effect::Synced { url } => {
            let _: String = url;
        }
        Effect::Created { branch, commit } => {
            let _: String = branch;
            let _: String = commit;
        }
        Effect::Removed { branch } => {
            let _: Option<String> = branch;
        }
        Effect::Updated { from, to } => {
            let _: String = from;
            let _: String = to;
        }
        Effect::Deepened { commits } => {
            let _: u64 = commits;
        }
        Effect::Truncated { freed_bytes } => {
            let _: u64 = freed_bytes;
        }
        Effect::Repaired => {}
        Effect::Unchanged { reason } => {
            let _: String = reason;
        }
        _ => {}
    }
}

fn error(it: Error) {
    implements!(Error: Send + Sync + Unpin);
    implements!(Error: Debug + Display + From<hlsl_fs::Error> + From<std::io::Error> + std::error::Error);
    match it {
        Error::NoWorkspace { start } => {
            let _: Utf8PathBuf = start;
        }
        Error::UnknownKind { name, near } => {
            let _: String = name;
            let _: Vec<String> = near;
        }
        Error::NoMatch { spec, kind, near } => {
            let _: String = spec;
            let _: Option<Kind> = kind;
            let _: Vec<String> = near;
        }
        Error::Ambiguous { spec, matches } => {
            let _: String = spec;
            let _: Vec<Utf8PathBuf> = matches;
        }
        Error::Broken { path, breakage } => {
            let _: Utf8PathBuf = path;
            let _: Breakage = breakage;
        }
        Error::NoSuchCommit { revision, path } => {
            let _: String = revision;
            let _: Utf8PathBuf = path;
        }
        Error::BackwardRange { good, bad } => {
            let _: String = good;
            let _: String = bad;
        }
        Error::NoRange { good, bad } => {
            let _: String = good;
            let _: String = bad;
        }
        Error::NoCheckout { kind } => {
            let _: Kind = kind;
        }
        Error::InsideCheckout { path, checkout } => {
            let _: Utf8PathBuf = path;
            let _: Utf8PathBuf = checkout;
        }
        Error::WrongRepository { url, kind } => {
            let _: String = url;
            let _: Kind = kind;
        }
        Error::Occupied { path } => {
            let _: Utf8PathBuf = path;
        }
        Error::InvalidBranch { name } => {
            let _: String = name;
        }
        Error::NoRevision { revision, kind } => {
            let _: String = revision;
            let _: Kind = kind;
        }
        Error::BranchExists {
            branch,
            revision,
            kind,
        } => {
            let _: String = branch;
            let _: String = revision;
            let _: Kind = kind;
        }
        Error::BranchInUse { branch, path } => {
            let _: String = branch;
            let _: Utf8PathBuf = path;
        }
        Error::NotLinked { path } => {
            let _: Utf8PathBuf = path;
        }
        Error::NotListed { path } => {
            let _: Utf8PathBuf = path;
        }
        Error::HoldsWorktree { path, inner } => {
            let _: Utf8PathBuf = path;
            let _: Utf8PathBuf = inner;
        }
        Error::WouldLose { losses } => {
            let _: Vec<Loss> = losses;
        }
        Error::NoRemote { path } => {
            let _: Utf8PathBuf = path;
        }
        Error::NoDefaultBranch { path, remote } => {
            let _: Utf8PathBuf = path;
            let _: String = remote;
        }
        Error::WouldCut { path, branches } => {
            let _: Utf8PathBuf = path;
            let _: Vec<String> = branches;
        }
        Error::InProgress { path, operation } => {
            let _: Utf8PathBuf = path;
            let _: &'static str = operation;
        }
        Error::Interrupted => {}
        Error::NoGit { cause } => {
            let _: std::io::Error = cause;
        }
        Error::Git {
            command,
            dir,
            stderr,
        } => {
            let _: String = command;
            let _: Utf8PathBuf = dir;
            let _: String = stderr;
        }
        Error::Fs(a) => {
            let _: hlsl_fs::Error = a;
        }
        _ => {}
    }
}

fn kind(it: Kind) {
    implements!(Kind: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Kind: Clone + Copy + Debug + DeserializeOwned + Display + Eq + FromStr<Err = Error> + Hash + Ord + PartialEq + PartialOrd + Serialize);
    match it {
        Kind::Llvm => {}
        Kind::Dxc => {}
        Kind::Offload => {}
        Kind::Golden => {}
    }
    const _: [Kind; 4] = Kind::ALL;
    let _: fn(Kind) -> &'static str = Kind::name;
    let _: fn(Kind) -> &'static str = Kind::directory;
    let _: fn(&Utf8Path) -> Option<Kind> = Kind::of_checkout;
}

fn loss(it: Loss) {
    implements!(Loss: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Loss: Clone + Debug + Display + Eq + PartialEq);
    let Loss { worktree, work, .. } = it;
    let _: String = worktree;
    let _: Work = work;
}

struct WholeObserver<'a>(&'a dyn Observer);

impl Observer for WholeObserver<'_> {
    fn waiting(&self, _holders: &[String]) {
        Observer::waiting(self.0, _holders)
    }

    fn step(&self, _step: &Step) {
        Observer::step(self.0, _step)
    }

    fn outcome(&self, _outcome: &Outcome) {
        Observer::outcome(self.0, _outcome)
    }

    fn wants_progress(&self) -> bool {
        Observer::wants_progress(self.0)
    }

    fn progress(&self, _output: &[u8]) {
        Observer::progress(self.0, _output)
    }

    fn is_interrupted(&self) -> bool {
        Observer::is_interrupted(self.0)
    }
}

struct LeastObserver<'a>(&'a dyn Observer);

impl Observer for LeastObserver<'_> {}

const _: fn(&()) -> &dyn Observer = |it| it;

fn outcome(it: Outcome) {
    implements!(Outcome: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Outcome: Clone + Debug + Eq + PartialEq + Serialize);
    let Outcome { path, effect, .. } = it;
    let _: Utf8PathBuf = path;
    let _: Effect = effect;
}

fn plan() {
    implements!(Plan: Unpin);
    implements!(Plan: Debug + Default);
    let _: fn(&Plan) -> &[Step] = Plan::steps;
    let _: fn(&Plan) -> &[Outcome] = Plan::unchanged;
    let _: fn(&Plan) -> &[Worktree] = Plan::affected;
}

fn remove_options(it: RemoveOptions) {
    implements!(RemoveOptions: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(RemoveOptions: Clone + Debug + Default);
    let RemoveOptions {
        force,
        generated,
        users,
        ..
    } = it;
    let _: bool = force;
    let _: Vec<Utf8PathBuf> = generated;
    let _: Vec<(Utf8PathBuf, Utf8PathBuf)> = users;
}

fn scratch() {
    implements!(Scratch: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Scratch: Clone + Debug);
    let _: fn(&Scratch) -> &Utf8Path = Scratch::path;
    let _: fn(&Scratch) -> Option<Kind> = Scratch::kind;
    let _: fn(&Scratch, Kind) -> Utf8PathBuf = Scratch::path_of;
    let _: fn(&Scratch, &str) -> Result<Option<hlsl_fs::Lock>> = Scratch::try_lock;
    let _: fn(&Scratch, &Worktree, &str) -> Result<Worktree> = Scratch::check_out;
    let _: fn(&Scratch, &Snapshot) -> Result<Worktree> = Scratch::copy;
    let _: fn(&Scratch) -> Result<()> = Scratch::remove;
}

fn setup_options(it: SetupOptions) {
    implements!(SetupOptions: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(SetupOptions: Clone + Debug + Default);
    let SetupOptions {
        only,
        history,
        urls,
        ..
    } = it;
    let _: Vec<Kind> = only;
    let _: Option<CloneDepth> = history;
    let _: BTreeMap<Kind, String> = urls;
}

fn snapshot() {
    implements!(Snapshot: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Snapshot: Clone + Debug);
    let _: fn(&Snapshot) -> &str = Snapshot::id;
    let _: fn(&Snapshot) -> bool = Snapshot::is_modified;
}

fn spec() {
    implements!(Spec: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Spec: Clone + Debug + Display + Eq + PartialEq);
    fn new(text: impl Into<String>) -> Spec {
        Spec::new(text)
    }
    let _: fn(&Spec) -> &str = Spec::as_str;
}

fn step() {
    implements!(Step: Unpin);
    implements!(Step: Debug + Serialize);
    let _: fn(&Step) -> &str = Step::reason;
    let _: fn(&Step) -> &[String] = Step::argv;
    let _: fn(&Step) -> Option<&Utf8Path> = Step::cwd;
    let _: fn(&Step) -> bool = Step::is_long;
}

fn turn<'a>() {
    implements!(Turn<'a>: Unpin);
    fn fetch_commit_range<'a>(
        it: &Turn<'a>,
        worktree: &Worktree,
        good: &str,
        bad: &str,
        on_deepen: impl FnMut(u32),
    ) -> Result<CommitRange> {
        Turn::fetch_commit_range(it, worktree, good, bad, on_deepen)
    }
    let _: for<'s> fn(&'s Turn<'a>) -> &'s Workspace = Turn::workspace;
    let _: fn(&Turn<'a>, Plan) -> Result<Workspace> = Turn::run;
}

fn work(it: Work) {
    implements!(Work: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Work: Clone + Debug + Eq + PartialEq);
    match it {
        Work::Edits(a) => {
            let _: Vec<Utf8PathBuf> = a;
        }
        Work::Untracked(a) => {
            let _: Vec<Utf8PathBuf> = a;
        }
        Work::Ignored(a) => {
            let _: Vec<Utf8PathBuf> = a;
        }
        Work::Commits(a) => {
            let _: usize = a;
        }
        Work::Abandoned(a) => {
            let _: String = a;
        }
        Work::SubmoduleCommits(a) => {
            let _: Utf8PathBuf = a;
        }
        Work::Operation(a) => {
            let _: &'static str = a;
        }
        Work::Locked => {}
        Work::Build(a) => {
            let _: Vec<String> = a;
        }
        _ => {}
    }
}

fn workspace<'a>() {
    implements!(Workspace: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Workspace: Clone + Debug);
    let _: fn(&Workspace, Kind, &Worktree) -> Scratch = Workspace::scratch;
    let _: fn(&Workspace) -> Vec<Scratch> = Workspace::scratches;
    let _: fn(&Workspace, &str, &[Kind], Option<&str>) -> Result<Plan> = Workspace::plan_new;
    let _: fn(&Workspace, Kind) -> Result<Plan> = Workspace::plan_fetch_history;
    let _: fn(&Workspace, &Spec, &Utf8Path) -> Result<Vec<Worktree>> = Workspace::find_each;
    let _: fn(&Workspace, &[Worktree], &RemoveOptions) -> Result<Plan> = Workspace::plan_remove;
    let _: fn(&Workspace) -> Result<Plan> = Workspace::plan_repair;
    let _: fn(&Utf8Path, &hlsl_fs::Environment) -> Result<Workspace> = Workspace::open_new;
    let _: fn(&Workspace, Kind, Option<&str>) -> Result<String> = Workspace::url;
    let _: fn(&Workspace, &SetupOptions) -> Result<Plan> = Workspace::plan_setup;
    let _: fn(&Workspace, Kind) -> Result<Plan> = Workspace::plan_truncate_history;
    let _: fn(&'a Workspace, &str, &'a dyn Observer) -> Result<Turn<'a>> = Workspace::take_turn;
    let _: fn(&Workspace) -> Result<Plan> = Workspace::plan_update;
    let _: fn(&Workspace, Kind, &Spec, &Utf8Path) -> Result<Worktree> = Workspace::find;
    let _: fn(&Workspace, &Spec, &Utf8Path) -> Result<Worktree> = Workspace::find_any;
    let _: fn(&Utf8Path, &hlsl_fs::Environment) -> Result<Workspace> = Workspace::discover;
    let _: fn(&Utf8Path, &hlsl_fs::Environment) -> Result<Workspace> = Workspace::open;
    let _: fn(&Workspace) -> &Utf8Path = Workspace::root;
    let _: fn(&Workspace) -> Utf8PathBuf = Workspace::state_dir;
    let _: fn(&Workspace) -> Result<Utf8PathBuf> = Workspace::create_state_dir;
    let _: fn(&Workspace) -> &[Worktree] = Workspace::worktrees;
    let _: fn(&Workspace, Kind) -> &[Worktree] = Workspace::worktrees_of;
    let _: fn(&Workspace, Kind) -> Option<&Worktree> = Workspace::root_checkout;
    let _: for<'s> fn(&'s Workspace, &Utf8Path) -> Option<&'s Worktree> = Workspace::at;
    let _: for<'s> fn(&'s Workspace, &Utf8Path) -> Option<&'s Worktree> = Workspace::containing;
    let _: fn(&Workspace, &Utf8Path) -> Option<Worktree> = Workspace::checkout_holding;
    let _: fn(&Workspace, &Utf8Path) -> String = Workspace::key;
    let _: fn(&Workspace, &Utf8Path) -> Utf8PathBuf = Workspace::lock_file;
}

fn worktree() {
    implements!(Worktree: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Worktree: Clone + Debug + Eq + PartialEq);
    let _: fn(&Worktree, &str, &str, &hlsl_fs::Environment) -> Result<Option<CommitRange>> =
        Worktree::commit_range;
    let _: fn(&Worktree, &str, &hlsl_fs::Environment) -> Result<String> = Worktree::commit_subject;
    let _: fn(&Worktree, &hlsl_fs::Environment) -> Result<Snapshot> = Worktree::snapshot;
    let _: fn(&Worktree, &[&str]) -> Result<()> = Worktree::exclude;
    let _: fn(&Worktree, &Utf8Path) -> Result<()> = Worktree::exclude_path;
    let _: fn(&Worktree) -> Option<String> = Worktree::identity;
    let _: fn(&Worktree) -> Result<String> = Worktree::ensure_identity;
    let _: fn(&Worktree) -> Option<SystemTime> = Worktree::created;
    let _: fn(&Worktree, &hlsl_fs::Environment) -> Result<std::process::Command> = Worktree::git;
    let _: fn(&Worktree, &[&str], &hlsl_fs::Environment) -> Result<String> = Worktree::run_git;
    let _: fn(&Worktree, &hlsl_fs::Environment) -> Result<String> = Worktree::head;
    let _: fn(&Worktree, &[&str], &hlsl_fs::Environment) -> Result<Vec<Utf8PathBuf>> =
        Worktree::changed_files;
    let _: fn(&Worktree) -> Option<String> = Worktree::working_branch;
    let _: fn(&Worktree, &Utf8Path, &hlsl_fs::Environment) -> Result<bool> =
        Worktree::has_tracked_files;
    let _: fn(&Worktree) -> Result<Vec<Utf8PathBuf>> = Worktree::missing_submodules;
    let _: fn(&Worktree, &hlsl_fs::Environment) -> Result<()> = Worktree::fill_submodules;
    let _: fn(&Worktree) -> Kind = Worktree::kind;
    let _: fn(&Worktree) -> &str = Worktree::name;
    let _: fn(&Worktree) -> &Utf8Path = Worktree::path;
    let _: fn(&Worktree) -> Option<&str> = Worktree::branch;
    let _: fn(&Worktree) -> Option<&str> = Worktree::suffix;
    let _: fn(&Worktree) -> bool = Worktree::is_root;
    let _: fn(&Worktree) -> Option<&Breakage> = Worktree::breakage;
    let _: fn(&Worktree) -> &Utf8Path = Worktree::git_dir;
    let _: fn(&Worktree) -> &Utf8Path = Worktree::common_dir;
}
