/// How lit says that a run ended, which its exit code does not tell: it exits 0
/// after a time limit, and beside a path that holds no test. A run may also have
/// executed nothing, which only its report shows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// It reports nothing amiss with the run itself.
    Finished,
    /// It got a Ctrl-C.
    Interrupted,
    /// It stopped at `--max-failures` or `--max-time`.
    AtLimit,
    /// This path is no test, and holds none.
    EmptyInput(String),
    /// Its filters left no test.
    NothingMatched,
}

impl Ending {
    /// Reads the output of a test step, from [`Runner::run`](crate::Runner::run)
    /// or from its [error](crate::Error::Failed).
    ///
    /// ```
    /// use hlsl_build::lit::Ending;
    ///
    /// let output = "warning: reached timeout, skipping remaining tests";
    /// assert_eq!(Ending::of(output), Ending::AtLimit);
    /// ```
    pub fn of(output: &str) -> Self {
        let empty_input = output.lines().find_map(|line| {
            let (_, rest) = line.split_once("warning: input '")?;
            rest.strip_suffix("' contained no tests")
        });
        if output.contains("interrupted by user") {
            Self::Interrupted
        } else if let Some(input) = empty_input {
            Self::EmptyInput(input.into())
        } else if output.contains("error: filter did not match any tests") {
            Self::NothingMatched
        } else if output.contains(", skipping remaining tests") {
            Self::AtLimit
        } else {
            Self::Finished
        }
    }
}
