use camino::Utf8PathBuf;

/// The description of a planned step.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Step {
    /// What is done, and why.
    pub reason: String,
    /// The program and its arguments; empty when the step runs none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub argv: Vec<String>,
    /// Where the program runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<Utf8PathBuf>,
}

impl Step {
    /// A step that runs no program.
    pub fn new(reason: impl Into<String>) -> Self {
        let (reason, argv, cwd) = (reason.into(), Vec::new(), None);
        Self { reason, argv, cwd }
    }

    /// Names the program that it runs, and where.
    pub fn running(mut self, argv: Vec<String>, cwd: impl Into<Utf8PathBuf>) -> Self {
        (self.argv, self.cwd) = (argv, Some(cwd.into()));
        self
    }
}
