use camino::Utf8PathBuf;

/// The result of a file operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file operation failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("cannot write {path}: {cause}")]
    Write {
        path: Utf8PathBuf,
        cause: std::io::Error,
    },
    #[error("the path {} is not valid UTF-8", path.display())]
    NonUtf8Path { path: std::path::PathBuf },
    #[error("interrupted")]
    Interrupted,
    #[error("{path} is not UTF-8 text")]
    NotText { path: Utf8PathBuf },
    #[error("{path} is larger than the limit of {} MiB", limit >> 20)]
    TooLarge { path: Utf8PathBuf, limit: u64 },
    #[error("{path} is nested deeper than the limit of {limit} levels")]
    TooDeep { path: Utf8PathBuf, limit: usize },
    #[error("{path} is damaged: {cause}")]
    Damaged { path: Utf8PathBuf, cause: String },
    #[error("{path} has format {found}, from a newer release; this one reads up to {supported}")]
    NewerFormat {
        path: Utf8PathBuf,
        found: u32,
        supported: u32,
    },
}
