use std::num::NonZeroUsize;

use camino::Utf8PathBuf;
use hlsl_build::memory::KilledJob;
use hlsl_build::{Changes, Error as Build, TemplateName, cache, import, installed};
use hlsl_triage::bisect::{End, Trial};
use hlsl_worktree::Kind;

use crate::Blame;

/// The result of an engine's operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request was refused, or its work failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error(transparent)]
    Fs(#[from] hlsl_fs::Error),
    #[error(transparent)]
    Worktree(#[from] hlsl_worktree::Error),
    #[error(transparent)]
    Resolve(#[from] hlsl_resolve::Error),
    #[error(transparent)]
    Build(#[from] Build),
    #[error(transparent)]
    Cache(#[from] cache::Error),
    #[error(transparent)]
    Installed(#[from] installed::Error),
    #[error(transparent)]
    Import(#[from] import::Error),
    #[error(transparent)]
    Triage(#[from] hlsl_triage::Error),
    #[error(transparent)]
    Vulkan(#[from] hlsl_vk::Error),
    #[error(transparent)]
    Codegraph(#[from] hlsl_codegraph::Error),
    #[error(transparent)]
    Xfail(#[from] hlsl_xfail::Error),
    #[error(transparent)]
    Bootstrap(#[from] hlsl_bootstrap::Error),
    #[error("interrupted")]
    Interrupted,

    // Bootstrapping.
    #[error("the tools are kept in your home, and HOME is not set")]
    NoHomeForTools,
    #[error("the bootstrapped tools are not enough: {}", .0.join("; "))]
    StillLacking(Vec<String>),

    // Jobs.
    #[error("there is no job {0}")]
    NoSuchJob(u64),
    #[error("no job has been started for {0}")]
    NoJobHere(Utf8PathBuf),
    #[error("job {0} is lost: it was killed, or the machine has restarted")]
    JobLost(u64),
    #[error("jobs are kept in your home, and HOME is not set")]
    NoHome,

    // Settings.
    #[error("{problem}")]
    Setting { problem: String, near: Vec<String> },
    #[error("{0}: `vk-driver` is no setting")]
    DriverIsNoSetting(String),
    /// With the setting's key, and where it was set.
    #[error("{0}")]
    CacheSetting(cache::Error, &'static str, String),
    #[error("there is no profile `{name}`; there are {}", known.join(", "))]
    NoSuchProfile { name: String, known: Vec<String> },
    #[error("the profile {0} is for {1}, and this is a tree of {2}")]
    ProfileOfOtherProject(String, TemplateName, TemplateName),

    // What is built against what.
    #[error("this needs {}, and the workspace has no checkout of it", .0.directory())]
    NoCheckout(Kind),
    #[error("{0} has been removed")]
    WorktreeRemoved(Utf8PathBuf),
    #[error("{0} holds images, and has nothing to build or test")]
    NothingToBuild(String),
    #[error("there is nothing to pin")]
    NothingToPin,
    #[error("{0} has no LLVM distribution")]
    NoDistribution(String),
    #[error("{0} is an outside prefix, which hd only reads")]
    OutsidePrefix(Utf8PathBuf),
    #[error(
        "the prefix {0} holds no LLVM distribution: lib/cmake/llvm/LLVMConfig.cmake is missing"
    )]
    EmptyPrefix(Utf8PathBuf),
    #[error("the LLVM `{llvm}` brings its own prefix, and {prefix} is named too")]
    TwoPrefixes { llvm: String, prefix: Utf8PathBuf },
    #[error(
        "an installed LLVM is not built, so --fresh, --separate and --build-type have no effect"
    )]
    InstalledIsNotBuilt,
    #[error("integrated mode builds LLVM, so it cannot use an installed one")]
    InstalledIsNotIntegrated,
    #[error("cannot fetch {0} from {1}\n{2}")]
    CannotFetchRelease(String, String, String),
    #[error("{problem}, and --no-auto forbids building it")]
    Prerequisite {
        problem: String,
        template: TemplateName,
        worktree: Utf8PathBuf,
    },
    /// With the command that would install it.
    #[error("{suite} needs {unmet}")]
    #[non_exhaustive]
    SuiteNeeds {
        suite: Utf8PathBuf,
        unmet: Box<hlsl_build::tools::Unmet>,
        fix: Option<String>,
    },
    #[error("making {} in {dir} was killed by signal 9: probably out of memory", job.output)]
    OutOfMemory {
        job: KilledJob,
        dir: Utf8PathBuf,
        /// The worktree and profile of a tree that could be told to link less at once.
        parallel_links: Option<Box<(String, Option<String>)>>,
    },

    #[error(transparent)]
    VisualStudio(hlsl_build::visual_studio::Error),

    // Which tests.
    #[error(
        "there is no suite `{name}` in {dir}; the choices are {}",
        or_none(choices)
    )]
    NoSuchSuite {
        name: String,
        dir: Utf8PathBuf,
        choices: Vec<String>,
    },
    /// With the notes on why there is none.
    #[error("the suite {0} compiles with DXC, and there is none")]
    NoDxc(String, Vec<String>),
    #[error("a selector names the suite {0}, and the command {1}")]
    TwoSuites(String, String),
    /// With the paths that it is near.
    #[error("no test of {0} is at `{1}`")]
    NoTestAt(String, String, Vec<String>),
    #[error("no test of {0} is at `{1}`")]
    TestOfOtherCheckout(String, String),
    #[error("{0} does not exist")]
    NoSuchPath(String),
    #[error("{0} is not a test, and holds none")]
    NotATest(String),
    #[error("no test matches the selectors and lit's filters")]
    NothingMatched,
    #[error("--failed chooses the tests itself, so it takes a suite but no selector")]
    FailedWithSelector,
    #[error("no test was executed: {0} has no recorded failure to run again")]
    NoRecordedFailure(String),

    // Why a run proves nothing.
    #[error("lit could not run the tests; its own message is above")]
    LitFailed,
    #[error(transparent)]
    UnreadableReport(hlsl_triage::Error),
    #[error("lit was stopped before it had run every test")]
    LitStopped,
    #[error("lit stopped at a limit before it had run every test")]
    CutShort,
    #[error("lit stopped at a limit or left tests out, so a regression may have gone unseen")]
    CutShortOfBaseline,
    /// With the inherited variables that may be the cause.
    #[error("{}, so this is no pass", left_out(missing))]
    TestsLeftOut {
        missing: Vec<String>,
        variables: Vec<&'static str>,
    },
    /// A Ninja target that runs lit, and the inherited variables that narrow it.
    #[error("with {names} set, {0} may leave tests out, and still succeed", names = .1.join(" and "))]
    NarrowedTarget(String, Vec<&'static str>),
    #[error("{0} changed under the running tests, so their results cannot be trusted")]
    TestsChanged(Changes),
    #[error("no test was executed; {0} skipped or unsupported here")]
    NothingExecuted(usize),
    #[error("the baseline has {}, which did not run", .0.join(", "))]
    SuitesNotRun(Vec<String>),
    #[error("the table has gaps: {0}")]
    TableHasGaps(String),
    #[error("{0}, so a regression may have gone unseen")]
    DiffHasGaps(String),
    #[error("the two have no test in common, so a regression may have gone unseen")]
    NothingInCommon,

    // Recorded runs.
    #[error("`{word}` is no run, report, log or worktree")]
    NoSuchRun { word: String, near: Vec<String> },
    #[error("there is no file `{0}`")]
    NoSuchReport(String),
    /// Why a word is no run, and the run of which it is no test either.
    #[error("{0}")]
    NeitherRunNorTest(Box<Self>, String),
    /// With a word that would choose one of them.
    #[error("{0}")]
    SeveralJobs(Box<hlsl_triage::Error>, String),
    #[error("{0} is in no checkout of the offload test suite")]
    NotInSuite(Utf8PathBuf),
    #[error("{0} has no results of an offload suite")]
    NoOffloadResults(String),
    #[error("no XFAIL line cites {0}")]
    NotCited(String),
    #[error("no run is recorded yet")]
    NoRuns,
    #[error("no run of {0} is recorded")]
    NeverTested(String),
    #[error("both `{0}` and --in name a run; give one")]
    TwoRuns(String),
    #[error("{0} executed no test, so it is no baseline")]
    EmptyBaseline(String),
    #[error("{0} is a file; only a recorded run takes a name")]
    NotRecorded(String),
    #[error("the name {0} is not this worktree's, and these have it: {owners}", owners = .1.join(", "))]
    NameOfOthers(String, Vec<String>),
    #[error("this run is not saved as {0}: {1}")]
    NotSaved(String, &'static str),
    /// With the names that it is near.
    #[error("{0} has no test `{1}`")]
    NoSuchResult(String, String, Vec<String>),
    #[error("`{1}` fits {count} tests of {0}:\n{names}", count = .2.len(), names = first_few(.2))]
    SeveralResults(String, String, Vec<String>),
    #[error("none of the runs has a test `{0}`")]
    NotInRuns(String),
    #[error("one suite on one driver leaves nothing to compare")]
    NothingToCompare,

    // Looking into one test.
    /// With the command that would install it.
    #[error("{what} is not installed, and is needed {purpose}")]
    #[non_exhaustive]
    MissingTool {
        what: String,
        purpose: &'static str,
        fix: String,
    },
    #[error("--validate is for the Vulkan suites, and none of them is to run")]
    NothingToValidate,
    #[error("{0} could not judge {1}: {2}")]
    ValidatorFailed(Utf8PathBuf, String, String),
    #[error("{0} is a GoogleTest case, and has no RUN lines")]
    UnitTest(String),
    #[error("this needs DXC, and there is none")]
    NoCompiler,
    #[error("{0} compiles no shader")]
    NoShader(String),
    #[error("{0}")]
    CannotEmit(&'static str),
    /// With how it ended.
    #[error("{0} failed on {1} ({2})")]
    ShaderFailed(String, String, String),
    #[error("`{0}` is neither clang, dxc, system nor a worktree that has a compiler")]
    NoOtherSide(String, Vec<String>),
    #[error("both sides would be {0}")]
    SameSide(String),
    /// With the steps that there are, each after its number.
    #[error("{0} has no step `{1}`; it has\n{steps}", steps = .2.join("\n"))]
    NoSuchStep(String, String, Vec<String>),
    #[error("`{0}` is no program of this worktree, nor on PATH")]
    NoSuchProgram(String),
    #[error("{0} is now {1}, so there is no failure to report")]
    NothingToReproduce(String, hlsl_triage::Status),
    #[error("{0} does not end in .zip, .tar.gz or .tgz")]
    ArchiveFormat(Utf8PathBuf),
    #[error("{0} exists")]
    WouldOverwrite(Utf8PathBuf),

    // Vulkan.
    #[error("this program has no way to probe Vulkan drivers")]
    NoProber,
    #[error("the Vulkan loader is missing: {0}")]
    NoLoader(String),
    #[error("the Vulkan driver `{0}`, from {1}, {2}")]
    DriverFails(String, String, String),
    #[error("{0}")]
    Culprits(Blame),
    /// With the driver, and what chose it.
    #[error("{why}, and would not take `{0}`, from {1}", why = crate::vulkan::ELEVATED)]
    Elevated(String, String),
    #[error("no Vulkan device's name matches OFFLOADTEST_GPU_NAME")]
    NoDeviceMatches,

    // Bases and bisection.
    #[error("`{0}` names no commit in {1}")]
    NoSuchBase(String, String),
    /// With the commit that it must hold.
    #[error("the base's checkout {0} has been edited, so it cannot say what the base does")]
    BaseEdited(Utf8PathBuf, String),
    #[error(
        "CMake's argument `{0}` names your checkout, so the base would be built from your work"
    )]
    BaseUsesWork(String),
    #[error("--against builds and tests its own baseline, so it takes no --baseline or --no-build")]
    AgainstWithOtherBaseline,
    #[error("{0} resolves to `{1}`, which has no history to search")]
    NoHistory(Kind, String),
    #[error("every commit would be tested with the same LLVM, the one in {0}")]
    FixedLlvm(Utf8PathBuf),
    #[error("{0} is not up to date, and --no-auto forbids building a copy of it")]
    StaleInput(Utf8PathBuf),
    #[error("{0} has changed, so the verdicts so far no longer hold")]
    InputChanged(Utf8PathBuf),
    #[error("a bisection is running in {0}: {1}")]
    BisectionRunning(Utf8PathBuf, String),
    #[error("there is no such target")]
    NoSuchTarget,
    /// With what kept the commit from being judged, if anything did.
    #[error("the end {:.12} is {}", .1.commit, .1.verdict)]
    WrongEnd(End, Trial, Option<Box<Self>>),

    // Importing and setting up.
    /// The number that was asked for, if any, and the commands that there are.
    #[error("the text holds {} cmake commands", .1.len())]
    WhichCommand(Option<NonZeroUsize>, Vec<import::Command>),
    #[error("cannot tell which project the command configures")]
    WhichProject,
    #[error("{0} is {1}")]
    UnsuitableRoot(Utf8PathBuf, &'static str),
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Fs(error.into())
    }
}

fn or_none(suites: &[String]) -> String {
    match suites {
        [] => "no suites".into(),
        _ => suites.join(", "),
    }
}

fn left_out(tests: &[String]) -> String {
    match tests {
        [] => "lit may have left tests out".into(),
        [only] => format!("lit did not run {only}"),
        [first, rest @ ..] => format!("lit did not run {first} and {} more", rest.len()),
    }
}

fn first_few(names: &[String]) -> String {
    match names.len().saturating_sub(10) {
        0 | 1 => names.join("\n"),
        more => format!("{}\nand {more} more", names[..10].join("\n")),
    }
}

impl Error {
    /// What the compilers, linkers or CMake have said. `None` unless a build has failed.
    pub fn diagnostics(&self) -> Option<Vec<hlsl_build::Diagnostic>> {
        match self {
            Self::Build(error) => error.diagnostics(),
            Self::OutOfMemory { .. } => Some(vec![hlsl_build::Diagnostic::error(self.to_string())]),
            _ => None,
        }
    }

    /// Gives a refusal by the workspace's guard its own type back.
    pub(crate) fn of_guarded(error: hlsl_build::Error) -> Self {
        match error {
            hlsl_build::Error::Guarded(refusal) => match refusal.downcast() {
                Ok(refusal) => Self::Worktree(*refusal),
                Err(other) => hlsl_build::Error::Guarded(other).into(),
            },
            error => error.into(),
        }
    }

    pub(crate) fn setting(problem: String) -> Self {
        let near = Vec::new();
        Self::Setting { problem, near }
    }

    /// Whether a stored file is damaged, or is a newer release's.
    pub(crate) fn is_bad_state(&self) -> bool {
        use hlsl_fs::Error::{Damaged, NewerFormat};
        if let Self::Resolve(hlsl_resolve::Error::UnclearPins { .. }) = self {
            return true;
        }
        let (Self::Fs(error)
        | Self::Build(Build::Fs(error))
        | Self::Resolve(hlsl_resolve::Error::Fs(error))) = self
        else {
            return false;
        };
        matches!(error, Damaged { .. } | NewerFormat { .. })
    }

    pub(crate) fn is_bad_setting(&self) -> bool {
        matches!(
            self,
            Self::Setting { .. }
                | Self::CacheSetting(..)
                | Self::NoSuchProfile { .. }
                | Self::ProfileOfOtherProject(..)
                | Self::Build(Build::BadProfileName { .. })
                | Self::Resolve(hlsl_resolve::Error::InvalidValue { .. })
        )
    }

    pub(crate) fn is_bad_template(&self) -> bool {
        let Self::Build(error) = self else {
            return false;
        };
        matches!(
            error,
            Build::UnknownPlaceholder { .. }
                | Build::UnclosedPlaceholder { .. }
                | Build::IncompleteArgument { .. }
                | Build::ReservedArgument { .. }
                | Build::MissingScript { .. }
                | Build::Overridden { .. }
        )
    }

    pub(crate) fn is_bad_selector(&self) -> bool {
        matches!(
            self,
            Self::TwoSuites(..)
                | Self::NoSuchPath(_)
                | Self::NotATest(_)
                | Self::NothingMatched
                | Self::Build(Build::NoSuchTest { .. } | Build::BadPattern { .. })
                | Self::Build(Build::NotInLitSuite { .. })
        )
    }
}
