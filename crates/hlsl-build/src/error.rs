use camino::Utf8PathBuf;

/// The result of planning or running.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a plan could not be made, or a step failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error(transparent)]
    Fs(hlsl_fs::Error),
    #[error("unknown placeholder ${name} in {origin}")]
    UnknownPlaceholder {
        name: String,
        origin: String,
        near: Vec<String>,
    },
    #[error("`{argument}` in {origin} lacks its closing brace")]
    UnclosedPlaceholder { argument: String, origin: String },
    #[error("`{argument}` in {origin} lacks its value")]
    IncompleteArgument { argument: String, origin: String },
    /// `variable` is the CMake variable that the argument sets, if it sets one.
    #[error("`{argument}` in {origin} sets what is decided by resolution")]
    ReservedArgument {
        argument: String,
        variable: Option<String>,
        origin: String,
    },
    #[error("CMake cannot take a path with {text:?} in it: {path}")]
    UnusablePath { path: String, text: String },
    #[error("the cache script {path} is missing")]
    MissingScript { path: Utf8PathBuf },
    #[error("`{name}` cannot name a profile; use letters, digits, `-` and `_`, and not `dist`")]
    BadProfileName { name: String },
    #[error("{dir} holds sources, a checkout or files that git tracks")]
    HoldsSources { dir: Utf8PathBuf },
    #[error("{dir} is not a CMake build tree, and is not empty")]
    NotABuildTree { dir: Utf8PathBuf },
    #[error(transparent)]
    Guarded(Box<dyn std::error::Error + Send + Sync>),
    #[error("{dir} is the build tree of other sources, {sources}")]
    ForeignTree {
        dir: Utf8PathBuf,
        sources: Utf8PathBuf,
    },
    #[error("CMake set {variable} to `{found}`, where `{wanted}` was asked for")]
    #[non_exhaustive]
    Overridden {
        variable: String,
        wanted: String,
        found: String,
    },
    #[error("{dir} is not configured")]
    NotConfigured { dir: Utf8PathBuf },
    #[error("{program} was not found")]
    MissingProgram { program: String },
    /// `output` is the start of the program's stderr after the end of its stdout.
    /// Ninja's first failed job is kept too.
    #[error("{program} failed in {dir} ({status})")]
    Failed {
        program: String,
        dir: Utf8PathBuf,
        status: std::process::ExitStatus,
        output: String,
    },
    #[error("the install scripts of {dir} failed:\n{stderr}")]
    #[non_exhaustive]
    NotStaged { dir: Utf8PathBuf, stderr: String },
    #[error("the install left no lib/cmake/llvm/LLVMConfig.cmake in {prefix}")]
    NothingInstalled { prefix: Utf8PathBuf },
    #[error(
        "{changes} changed during each attempt to build {dir}, so the build is not of what is on disk"
    )]
    KeepsChanging {
        dir: Utf8PathBuf,
        changes: crate::Changes,
    },
    #[error("{path} is from a Ninja that is too new, so what the tree was built from is unknown")]
    UnknownNinjaFormat { path: Utf8PathBuf },
    #[error("lit could not list the tests, so there is no telling whether all ran:\n{stderr}")]
    #[non_exhaustive]
    TestsNotListed { stderr: String },
    #[error("lit could not prepare the test:\n{problem}")]
    #[non_exhaustive]
    Script { problem: String },
    #[error("interrupted")]
    Interrupted,
    #[error("no test matches `{selector}`")]
    NoSuchTest { selector: String, near: Vec<String> },
    #[error("`{selector}` is neither a test's path nor a valid pattern: {cause}")]
    BadPattern { selector: String, cause: String },
    #[error("{path} is not in a lit suite of this build tree")]
    NotInLitSuite { path: Utf8PathBuf },
    #[error(
        "{suite} chooses its device by OFFLOADTEST_GPU_NAME={gpu_name}, and in one run that \
         would reach {other} too"
    )]
    #[non_exhaustive]
    TwoDevices {
        gpu_name: String,
        suite: String,
        other: String,
    },
    #[error("the lit argument `{argument}` cannot be used: {why}")]
    UnusableLitArgument { argument: String, why: &'static str },
}

impl From<hlsl_fs::Error> for Error {
    fn from(error: hlsl_fs::Error) -> Self {
        match error {
            hlsl_fs::Error::Interrupted => Self::Interrupted,
            error => Self::Fs(error),
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Fs(error.into())
    }
}
