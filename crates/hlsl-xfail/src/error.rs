use camino::Utf8PathBuf;

/// The result of an operation of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why tests could not be read or edited.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Fs(#[from] hlsl_fs::Error),
    #[error("lit would reject the condition {condition:?}: {cause}")]
    Rejected { condition: String, cause: String },
    #[error("the condition is beyond a limit: {cause}")]
    BeyondLimit { cause: String },
    #[error("the condition `{condition}` can never hold")]
    NeverHolds { condition: String },
    #[error("`{name}` is no feature; it reads like `{meant}`")]
    JoinedNames { name: String, meant: String },
    #[error("{text:?} holds a line break or another control character")]
    ControlCharacter { text: String },
    #[error("{text:?} holds lit's keyword `{keyword}`")]
    HoldsKeyword { text: String, keyword: &'static str },
    #[error("{text:?} is not the URL of an issue")]
    NotAnIssue { text: String },
    #[error("lit would not take {path} for a test")]
    NotATest { path: Utf8PathBuf },
    #[error("there are no tests in {path}")]
    NoTests { path: Utf8PathBuf },
    #[error("cannot edit {path}: line {line}: {cause}")]
    Uneditable {
        path: Utf8PathBuf,
        line: usize,
        cause: String,
    },
    #[error("{path} has changed since it was read")]
    Changed { path: Utf8PathBuf },
    #[error("{path} is read-only")]
    ReadOnly { path: Utf8PathBuf },
    #[error("`{name}` is not the name of an offload suite")]
    UnknownSuite { name: String },
    #[error("api-query lists no device for the suite `{suite}`")]
    NoDevice { suite: String, listed: Vec<String> },
    #[error("cannot search for a device with the pattern {pattern:?}")]
    DevicePattern { pattern: String },
}
