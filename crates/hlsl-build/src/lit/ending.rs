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
    /// or from its [error](crate::Error::Failed). What the tests printed is left out.
    ///
    /// ```
    /// use hlsl_build::lit::Ending;
    ///
    /// let output = "warning: reached timeout, skipping remaining tests";
    /// assert_eq!(Ending::of(output), Ending::AtLimit);
    /// ```
    pub fn of(output: &str) -> Self {
        let output = after_tests(output);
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

/// What follows the output of the last test, which lit closes with a line of stars.
pub(crate) fn after_tests(output: &str) -> &str {
    let split = output.rsplit_once("\n********************");
    split.map_or(output, |(_, rest)| rest)
}
