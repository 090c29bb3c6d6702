use camino::Utf8PathBuf;

pub(super) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an installed LLVM cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error("`{request}` is neither an LLVM version nor an absolute path")]
    BadRequest { request: String },
    #[error(
        "no usable LLVM{} is installed{}",
        version_of(version),
        listed(rejected)
    )]
    NotFound {
        version: Option<String>,
        rejected: Vec<(Utf8PathBuf, Rejection)>,
    },
    #[error("cannot use the LLVM in {root}: {why}")]
    Unusable { root: Utf8PathBuf, why: Rejection },
    #[error("the sources of {tag} have no {path}")]
    IncompleteSources { tag: String, path: &'static str },
    #[error("{clang} is Clang {found}, but the LLVM in {root} is {expected}")]
    OtherClang {
        clang: Utf8PathBuf,
        found: String,
        root: Utf8PathBuf,
        expected: String,
    },
    #[error("a copy of {clang} would read its headers from {dir}, outside the copy's prefix")]
    FixedResourceDir {
        clang: Utf8PathBuf,
        dir: Utf8PathBuf,
    },
    #[error("a copy of {clang} failed on `{arguments}`: {output}")]
    ClangFailed {
        clang: Utf8PathBuf,
        arguments: String,
        output: String,
    },
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Fs(hlsl_fs::Error),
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

/// Why one installation was passed over.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Rejection {
    #[error("it has no {}", names.join(", no "))]
    Lacks { names: Vec<String> },
    #[error("{cause}")]
    Unreadable { cause: String },
    #[error("it is version {version}")]
    OtherVersion { version: String },
    #[error("version {version} is not a release, so no tag has its headers")]
    NotARelease { version: String },
    #[error("version {version} has neither the SPIR-V nor the DirectX back end")]
    NoBackEnd { version: String },
}

fn version_of(version: &Option<String>) -> String {
    version
        .iter()
        .map(|version| format!(" {version}"))
        .collect()
}

fn listed(rejected: &[(Utf8PathBuf, Rejection)]) -> String {
    let lines = rejected.iter();
    lines
        .map(|(root, why)| format!("\n  {root}: {why}"))
        .collect()
}
