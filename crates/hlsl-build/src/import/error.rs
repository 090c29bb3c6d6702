use camino::Utf8PathBuf;

/// Why text could not be imported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error("the text holds no cmake command that configures a build")]
    NoCommand,
    #[error("line {line}: the {quote} before `{near}` is never closed")]
    UnclosedQuote {
        line: usize,
        quote: char,
        near: String,
    },
    #[error("line {line}: the cmake command ends at {option}, which needs a value")]
    MissingValue { line: usize, option: String },
    #[error("the text is larger than the limit of {limit} bytes")]
    TooLarge { limit: u64 },
    #[error("the text holds more than the limit of {limit} cmake commands")]
    TooManyCommands { limit: usize },
    #[error("{path} already has a different profile named {name}")]
    ProfileExists { path: Utf8PathBuf, name: String },
    #[error("cannot add a profile to {path}: {cause}")]
    Settings { path: Utf8PathBuf, cause: String },
    #[error(transparent)]
    Fs(#[from] hlsl_fs::Error),
}
