//! The released items of `hlsl-triage`.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::{Duration, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_triage::{
    Change, ChangeKind, Checkout, Column, Comparison, Compiler, Diff, Error, Failure, FailureGroup,
    History, Listing, Recording, Report, Result, Row, Run, RunState, Setup, SetupDifference, Stage,
    Status, Store, Suspect, TestResult, Verdict, bisect,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn free_items() {
    fn result_alias<T, E>(it: Result<T, E>) -> std::result::Result<T, E> {
        it
    }
    let _: fn(Result<()>) -> Result<(), Error> = |it| it;
}

fn change<'a>() {
    implements!(Change<'a>: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Change<'a>: Clone + Copy + Debug);
    let _: fn(&Change<'a>) -> ChangeKind = Change::kind;
    let _: fn(&Change<'a>) -> &'a str = Change::suite;
    let _: fn(&Change<'a>) -> &'a str = Change::name;
    let _: fn(&Change<'a>) -> Option<&'a TestResult> = Change::before;
    let _: fn(&Change<'a>) -> Option<&'a TestResult> = Change::after;
}

fn change_kind(it: ChangeKind) {
    implements!(ChangeKind: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(ChangeKind: Clone + Copy + Debug + Eq + Hash + Ord + PartialEq + PartialOrd + Serialize);
    match it {
        ChangeKind::Regressed => {}
        ChangeKind::Fixed => {}
        ChangeKind::NewlySkipped => {}
        ChangeKind::Changed => {}
        ChangeKind::Added => {}
        ChangeKind::Removed => {}
        _ => {}
    }
}

fn checkout(it: Checkout) {
    implements!(Checkout: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Checkout: Clone + Debug + Default + DeserializeOwned + Eq + PartialEq + Serialize);
    let Checkout {
        path,
        branch,
        commit,
        changes,
        ..
    } = it;
    let _: Utf8PathBuf = path;
    let _: Option<String> = branch;
    let _: Option<String> = commit;
    let _: Option<BTreeMap<Utf8PathBuf, String>> = changes;
    fn record_changes(it: &mut Checkout, files: impl IntoIterator<Item = Utf8PathBuf>) {
        Checkout::record_changes(it, files)
    }
}

fn column<'a>() {
    implements!(Column<'a>: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Column<'a>: Clone + Debug);
    let _: fn(&Column<'a>) -> &'a str = Column::label;
    let _: fn(&Column<'a>) -> &'a str = Column::suite;
    let _: fn(&Column<'a>) -> Option<&'a str> = Column::compiler_version;
    let _: fn(&Column<'a>) -> Option<&'a str> = Column::device;
}

fn comparison<'a>() {
    implements!(Comparison<'a>: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Comparison<'a>: Clone + Debug);
    let _: fn(&Comparison<'a>, &[&Row<'_>]) -> String = Comparison::to_markdown;
    fn of<'a>(
        runs: impl IntoIterator<Item = (&'a str, &'a Report, Option<&'a Setup>)>,
    ) -> Comparison<'a> {
        Comparison::of(runs)
    }
    let _: for<'s> fn(&'s Comparison<'a>) -> &'s [Column<'a>] = Comparison::columns;
    let _: for<'s> fn(&'s Comparison<'a>) -> &'s [Row<'a>] = Comparison::rows;
}

fn compiler(it: Compiler) {
    implements!(Compiler: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Compiler: Clone + Debug + Default + DeserializeOwned + Eq + PartialEq + Serialize);
    let Compiler { path, version, .. } = it;
    let _: Utf8PathBuf = path;
    let _: Option<String> = version;
    let _: fn(&Utf8Path, &hlsl_fs::Environment) -> Compiler = Compiler::probe;
}

fn diff<'a>() {
    implements!(Diff<'a>: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Diff<'a>: Clone + Debug);
    let _: fn(&'a Report, &'a Report) -> Diff<'a> = Diff::between;
    let _: for<'s> fn(&'s Diff<'a>) -> &'s [Change<'a>] = Diff::changes;
    fn of_kind<'a, 's>(it: &'s Diff<'a>, kind: ChangeKind) -> impl Iterator<Item = &'s Change<'a>> {
        Diff::of_kind(it, kind)
    }
    fn regressed<'a, 's>(it: &'s Diff<'a>) -> impl Iterator<Item = &'s Change<'a>> {
        Diff::regressed(it)
    }
    fn fixed<'a, 's>(it: &'s Diff<'a>) -> impl Iterator<Item = &'s Change<'a>> {
        Diff::fixed(it)
    }
    fn new_failures<'a, 's>(it: &'s Diff<'a>) -> impl Iterator<Item = &'s Change<'a>> {
        Diff::new_failures(it)
    }
    let _: fn(&Diff<'a>) -> usize = Diff::in_both;
    let _: fn(&Diff<'a>) -> usize = Diff::still_failing;
    let _: fn(&Diff<'a>) -> Verdict = Diff::verdict;
}

fn error(it: Error) {
    implements!(Error: Send + Sync + Unpin);
    implements!(Error: Debug + Display + From<hlsl_fs::Error> + From<std::io::Error> + std::error::Error);
    match it {
        Error::Io(a) => {
            let _: std::io::Error = a;
        }
        Error::Fs(a) => {
            let _: hlsl_fs::Error = a;
        }
        Error::TruncatedReport { path, cause } => {
            let _: Option<Utf8PathBuf> = path;
            let _: String = cause;
        }
        Error::NotAReport { path, cause } => {
            let _: Option<Utf8PathBuf> = path;
            let _: String = cause;
        }
        Error::NoSuchRun { id } => {
            let _: u64 = id;
        }
        Error::NoSuchName { name, near } => {
            let _: String = name;
            let _: Vec<String> = near;
        }
        Error::InvalidName { name } => {
            let _: String = name;
        }
        Error::StillRunning { id } => {
            let _: u64 = id;
        }
        _ => {}
    }
}

fn failure() {
    implements!(Failure: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Failure: Clone + Debug + Eq + PartialEq);
    let _: fn(&Failure) -> Stage = Failure::stage;
    let _: fn(&Failure) -> &str = Failure::message;
    let _: fn(&Failure) -> &str = Failure::excerpt;
}

fn failure_group<'a>() {
    implements!(FailureGroup<'a>: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(FailureGroup<'a>: Clone + Debug);
    let _: fn(&FailureGroup<'a>) -> Stage = FailureGroup::stage;
    let _: for<'s> fn(&'s FailureGroup<'a>) -> &'s str = FailureGroup::message;
    let _: for<'s> fn(&'s FailureGroup<'a>) -> &'s [&'a TestResult] = FailureGroup::tests;
}

fn history() {
    implements!(History: Send + Sync + Unpin);
    implements!(History: Debug);
    let _: fn(&History) -> &[Run] = History::runs;
    let _: fn(&History) -> &[Error] = History::problems;
    let _: for<'s> fn(&'s History, &Report) -> (Report, Vec<&'s Run>) = History::previous_results;
    let _: fn(&History) -> Result<Report> = History::last_failures;
}

fn listing(it: Listing) {
    implements!(Listing: Send + Sync + Unpin);
    implements!(Listing: Debug + Default);
    let Listing {
        runs,
        names,
        problems,
        ..
    } = it;
    let _: Vec<Run> = runs;
    let _: Vec<(String, u64)> = names;
    let _: Vec<Error> = problems;
}

fn recording() {
    implements!(Recording: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Recording: Debug);
    let _: fn(&Recording) -> u64 = Recording::id;
    let _: fn(&mut Recording) -> &mut Setup = Recording::setup_mut;
    let _: fn(Recording, &Report, RunState) -> Result<Run> = Recording::finish;
}

fn report() {
    implements!(Report: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Report: Clone + Debug + Default + DeserializeOwned + FromIterator<TestResult> + PartialEq + Serialize);
    let _: fn(&Report) -> Vec<FailureGroup<'_>> = Report::failure_groups;
    let _: fn(&[u8]) -> Result<Report> = Report::parse;
    let _: fn(&Utf8Path) -> Result<Report> = Report::read;
    let _: fn(&Report) -> &[TestResult] = Report::tests;
    let _: for<'s> fn(&'s Report, &str, &str) -> Option<&'s TestResult> = Report::get;
    let _: for<'s> fn(&'s Report, &str) -> Vec<&'s TestResult> = Report::search;
    let _: fn(&Report) -> Vec<&str> = Report::suites;
    fn failures(it: &Report) -> impl Iterator<Item = &TestResult> {
        Report::failures(it)
    }
    let _: fn(&Report) -> BTreeMap<Status, usize> = Report::counts;
    let _: fn(&Report) -> usize = Report::executed;
}

fn row<'a>() {
    implements!(Row<'a>: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Row<'a>: Clone + Debug);
    let _: fn(&Row<'a>) -> &'a str = Row::name;
    let _: for<'s> fn(&'s Row<'a>) -> &'s [Option<&'a TestResult>] = Row::cells;
    let _: fn(&Row<'a>) -> bool = Row::disagrees;
    let _: for<'s> fn(&'s Row<'a>) -> Option<&'s Suspect> = Row::suspect;
    let _: fn(&Row<'a>) -> Vec<String> = Row::cell_texts;
}

fn run() {
    implements!(Run: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Run: Clone + Debug + PartialEq);
    let _: fn(&Run) -> u64 = Run::id;
    let _: fn(&Run) -> SystemTime = Run::started;
    let _: fn(&Run) -> Option<Duration> = Run::elapsed;
    let _: fn(&Run) -> RunState = Run::state;
    let _: fn(&Run) -> &Utf8Path = Run::worktree;
    let _: fn(&Run, &Utf8Path, Option<&str>) -> bool = Run::was_made_in;
    fn suites(it: &Run) -> impl Iterator<Item = &str> {
        Run::suites(it)
    }
    let _: fn(&Run) -> &BTreeMap<Status, usize> = Run::counts;
    let _: fn(&Run) -> &Setup = Run::setup;
}

fn run_state(it: RunState) {
    implements!(RunState: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(RunState: Clone + Copy + Debug + DeserializeOwned + Display + Eq + PartialEq + Serialize);
    match it {
        RunState::Running => {}
        RunState::Complete => {}
        RunState::Interrupted => {}
        RunState::Error => {}
        _ => {}
    }
}

fn setup(it: Setup) {
    implements!(Setup: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Setup: Clone + Debug + Default + DeserializeOwned + Eq + PartialEq + Serialize);
    let Setup {
        command,
        checkouts,
        compilers,
        cmake_args,
        lit_args,
        driver,
        device,
        environment,
        ..
    } = it;
    let _: Vec<String> = command;
    let _: BTreeMap<String, Checkout> = checkouts;
    let _: BTreeMap<String, Compiler> = compilers;
    let _: Vec<String> = cmake_args;
    let _: Vec<String> = lit_args;
    let _: Option<String> = driver;
    let _: Option<String> = device;
    let _: BTreeMap<String, String> = environment;
    let _: fn(&mut Setup, &hlsl_fs::Environment) = Setup::record_environment;
    let _: fn(&Setup, &Setup) -> Vec<SetupDifference> = Setup::differences;
}

fn setup_difference(it: SetupDifference) {
    implements!(SetupDifference: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(SetupDifference: Clone + Debug + Eq + PartialEq + Serialize);
    let SetupDifference {
        what,
        before,
        after,
        ..
    } = it;
    let _: String = what;
    let _: Option<String> = before;
    let _: Option<String> = after;
}

fn stage(it: Stage) {
    implements!(Stage: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Stage: Clone + Copy + Debug + Display + Eq + Hash + Ord + PartialEq + PartialOrd + Serialize);
    match it {
        Stage::Compile => {}
        Stage::Validate => {}
        Stage::Run => {}
        Stage::Compare => {}
        Stage::Unknown => {}
        _ => {}
    }
}

fn status(it: Status) {
    implements!(Status: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Status: Clone + Debug + DeserializeOwned + Display + Eq + From<String> + Hash + Ord + PartialEq + PartialOrd + Serialize);
    match it {
        Status::Pass => {}
        Status::FlakyPass => {}
        Status::XFail => {}
        Status::XPass => {}
        Status::Fail => {}
        Status::Timeout => {}
        Status::Unresolved => {}
        Status::Unsupported => {}
        Status::Skipped => {}
        Status::Excluded => {}
        Status::Other(a) => {
            let _: String = a;
        }
        _ => {}
    }
    let _: fn(&Status) -> &str = Status::as_str;
    let _: fn(&Status) -> bool = Status::is_failure;
    let _: fn(&Status) -> bool = Status::was_executed;
    let _: fn(Status) -> String = From::from;
}

fn store() {
    implements!(Store: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Store: Clone + Debug);
    let _: fn(&Store, &Utf8Path, Option<&str>) -> Result<History> = Store::history;
    let _: fn(&str) -> Result<()> = Store::check_name;
    let _: fn(&Store, &str, u64) -> Result<Option<u64>> = Store::set_name;
    let _: fn(&Store, &str) -> Result<()> = Store::forget_name;
    let _: fn(&Store, &str) -> Result<Run> = Store::named;
    let _: fn(&Store) -> Result<Vec<u64>> = Store::prune;
    let _: fn(&Store, &Utf8Path, Option<&str>, Setup) -> Result<Recording> = Store::begin;
    fn new(dir: impl Into<Utf8PathBuf>, root: impl Into<Utf8PathBuf>) -> Store {
        Store::new(dir, root)
    }
    let _: fn(Store, usize, u64) -> Store = Store::with_limits;
    let _: fn(&Store) -> Result<Listing> = Store::list;
    let _: fn(&Store, u64) -> Result<Run> = Store::run;
    let _: fn(&Store, &Run) -> Result<Report> = Store::report;
}

fn suspect(it: Suspect) {
    implements!(Suspect: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Suspect: Clone + Debug + Display + Eq + PartialEq + Serialize);
    match it {
        Suspect::Compiler(a) => {
            let _: String = a;
        }
        Suspect::Driver(a) => {
            let _: String = a;
        }
        _ => {}
    }
}

fn test_result() {
    implements!(TestResult: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(TestResult: Clone + Debug + DeserializeOwned + PartialEq + Serialize);
    let _: fn(&TestResult) -> &str = TestResult::suite;
    let _: fn(&TestResult) -> &str = TestResult::name;
    let _: fn(&TestResult) -> &str = TestResult::full_name;
    let _: fn(&TestResult) -> &Status = TestResult::status;
    let _: fn(&TestResult) -> Option<Duration> = TestResult::elapsed;
    let _: fn(&TestResult) -> &str = TestResult::output;
    let _: fn(&TestResult) -> Option<Failure> = TestResult::failure;
    let _: fn(&TestResult) -> Vec<&str> = TestResult::commands;
    let _: fn(&TestResult) -> Vec<&str> = TestResult::missing_features;
}

fn verdict(it: Verdict) {
    implements!(Verdict: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(Verdict: Clone + Copy + Debug + Eq + PartialEq + Serialize);
    match it {
        Verdict::Clean => {}
        Verdict::Regressed => {}
        Verdict::NewFailures => {}
        Verdict::NothingExecuted => {}
        _ => {}
    }
}

fn bisect_bisection() {
    implements!(bisect::Bisection: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(bisect::Bisection: Clone + Debug);
    fn new<S: Into<String>>(
        good: &str,
        history: impl IntoIterator<Item = (S, impl IntoIterator<Item = S>)>,
    ) -> bisect::Bisection {
        bisect::Bisection::new(good, history)
    }
    let _: fn(&mut bisect::Bisection, &Utf8Path, &str) -> hlsl_fs::Result<bool> =
        bisect::Bisection::resume;
    let _: fn(&bisect::Bisection, &Utf8Path) -> hlsl_fs::Result<()> = bisect::Bisection::save;
    let _: fn(&bisect::Bisection) -> bisect::Next = bisect::Bisection::next;
    let _: for<'s> fn(
        &'s mut bisect::Bisection,
        bisect::Observation<'_>,
    ) -> Option<&'s bisect::Trial> = bisect::Bisection::record;
    let _: fn(&bisect::Bisection) -> &[bisect::Trial] = bisect::Bisection::trials;
    fn deciding_tests(it: &bisect::Bisection) -> impl Iterator<Item = (&str, &str)> {
        bisect::Bisection::deciding_tests(it)
    }
}

fn bisect_end(it: bisect::End) {
    implements!(bisect::End: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(bisect::End: Clone + Copy + Debug + Eq + PartialEq);
    match it {
        bisect::End::Good => {}
        bisect::End::Bad => {}
    }
}

fn bisect_finding(it: bisect::Finding) {
    implements!(bisect::Finding: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(bisect::Finding: Clone + Debug + Eq + PartialEq);
    match it {
        bisect::Finding::FirstBad(a) => {
            let _: String = a;
        }
        bisect::Finding::OneOf(a) => {
            let _: Vec<String> = a;
        }
        bisect::Finding::WrongEnd(a, b) => {
            let _: bisect::End = a;
            let _: bisect::Trial = b;
        }
    }
}

fn bisect_next(it: bisect::Next) {
    implements!(bisect::Next: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(bisect::Next: Clone + Debug + Eq + PartialEq);
    match it {
        bisect::Next::Try(a) => {
            let _: bisect::Step = a;
        }
        bisect::Next::Done(a) => {
            let _: bisect::Finding = a;
        }
    }
}

fn bisect_observation<'a>(it: bisect::Observation<'a>) {
    implements!(bisect::Observation<'a>: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(bisect::Observation<'a>: Clone + Copy + Debug);
    match it {
        bisect::Observation::Passed => {}
        bisect::Observation::Failed => {}
        bisect::Observation::Tested(a) => {
            let _: &'a Report = a;
        }
        bisect::Observation::Untestable(a) => {
            let _: &'a str = a;
        }
        _ => {}
    }
}

fn bisect_step(it: bisect::Step) {
    implements!(bisect::Step: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(bisect::Step: Clone + Debug + Eq + PartialEq);
    let bisect::Step {
        commit,
        end,
        number,
        left,
        suspects,
        ..
    } = it;
    let _: String = commit;
    let _: Option<bisect::End> = end;
    let _: usize = number;
    let _: usize = left;
    let _: usize = suspects;
}

fn bisect_trial(it: bisect::Trial) {
    implements!(bisect::Trial: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(bisect::Trial: Clone + Debug + DeserializeOwned + Eq + PartialEq + Serialize);
    let bisect::Trial {
        commit,
        verdict,
        reason,
        ..
    } = it;
    let _: String = commit;
    let _: bisect::Verdict = verdict;
    let _: String = reason;
}

fn bisect_verdict(it: bisect::Verdict) {
    implements!(bisect::Verdict: RefUnwindSafe + Send + Sync + Unpin + UnwindSafe);
    implements!(bisect::Verdict: Clone + Copy + Debug + DeserializeOwned + Display + Eq + PartialEq + Serialize);
    match it {
        bisect::Verdict::Good => {}
        bisect::Verdict::Bad => {}
        bisect::Verdict::Skipped => {}
    }
}
