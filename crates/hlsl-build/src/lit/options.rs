//! The options that reach lit, and where each came from.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use crate::{Error, Result};

/// Options with which a report would not say what happened.
const UNUSABLE: [(&str, &str); 3] = [
    (
        "--no-execute",
        "it reports tests as passed without running them",
    ),
    ("--report-failures-only", "the report must list every test"),
    (
        "--use-unique-output-file-name",
        "the report must be where it is expected",
    ),
];

/// Options by which lit leaves out tests.
const NARROWING: [&str; 10] = [
    "--filter",
    "--filter-out",
    "--filter-failed",
    "--exclude-xfail",
    "--max-tests",
    "--max-time",
    "--max-failures",
    "--num-shards",
    "--run-shard",
    "--no-gtest-sharding",
];

/// Options by which lit writes the user's files.
const OUTPUTS: [&str; 4] = [
    "--xunit-xml-output",
    "--resultdb-output",
    "--time-trace-output",
    "--update-tests",
];

/// Those of both lists that take no value.
const FLAGS: [&str; 4] = [
    "--filter-failed",
    "--exclude-xfail",
    "--no-gtest-sharding",
    "--update-tests",
];

/// Options that change what a test's result is called.
const RELABELLING: [&str; 4] = [
    "--xfail",
    "--xfail-not",
    "--unsupported",
    "--unsupported-not",
];

/// Options, beside those above, that ask lit to print nothing more than it would.
const SILENT: [&str; 15] = [
    "--allow-empty-runs",
    "--ignore-fail",
    "--max-retries-per-test",
    "--order",
    "--param",
    "--path",
    "--quiet",
    "--shuffle",
    "--skip-test-time-recording",
    "--succinct",
    "--threads",
    "--time-trace-output",
    "--timeout",
    "--workers",
    "--xunit-xml-output",
];

/// Variables by which lit or GoogleTest leaves out tests.
pub(super) const NARROWING_VARIABLES: [&str; 7] = [
    "LIT_FILTER",
    "LIT_FILTER_OUT",
    "LIT_NUM_SHARDS",
    "LIT_RUN_SHARD",
    "GTEST_FILTER",
    "GTEST_TOTAL_SHARDS",
    "GTEST_SHARD_INDEX",
];

const RELABELLING_VARIABLES: [&str; 4] = [
    "LIT_XFAIL",
    "LIT_XFAIL_NOT",
    "LIT_UNSUPPORTED",
    "LIT_UNSUPPORTED_NOT",
];

/// How many `@FILE`s may name each other in a row.
const DEEPEST_FILE: usize = 16;

/// The user's own arguments for lit.
#[derive(Clone, Debug)]
pub struct Options {
    pub(super) words: Vec<String>,
    /// How many of `words` were typed. The rest are from `LIT_OPTS`.
    typed: usize,
    report_copy: Option<Utf8PathBuf>,
    pub(super) cwd: Utf8PathBuf,
    /// Those of the variables above that are set.
    variables: Vec<&'static str>,
    pub(super) lists_each_result: bool,
}

impl Options {
    /// Splits each of `lines`, then `LIT_OPTS`, as a shell would, though none
    /// is involved. Each `@FILE` gives way to its lines, as in lit itself. Paths
    /// start at `cwd`. On Windows a backslash in `lines` escapes nothing.
    pub fn new(lines: &[String], env: &Environment, cwd: &Utf8Path) -> Result<Self> {
        let typed = lines.iter().map(|line| split_typed(line));
        Self::of_words(typed.collect::<Result<Vec<_>>>()?.concat(), env, cwd)
    }

    pub(super) fn of_words(typed: Vec<String>, env: &Environment, cwd: &Utf8Path) -> Result<Self> {
        let known = NARROWING_VARIABLES.into_iter().chain(RELABELLING_VARIABLES);
        let mut options = Self {
            words: Vec::new(),
            typed: 0,
            report_copy: None,
            cwd: cwd.into(),
            variables: known.filter(|name| env.get(name).is_some()).collect(),
            lists_each_result: false,
        };
        options.add(typed)?;
        options.typed = options.words.len();
        options.add(split(env.get("LIT_OPTS").unwrap_or_default())?)?;
        Ok(options)
    }

    /// The arguments that are passed on.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Where the user asked for lit's JSON report. The caller copies it there.
    pub fn report_copy(&self) -> Option<&Utf8Path> {
        self.report_copy.as_deref()
    }

    /// Whether the typed ones make lit run only part of what is selected. What is
    /// inherited does not count, since it may have been forgotten.
    pub fn narrows(&self) -> bool {
        NARROWING.iter().any(|it| self.typed_value(it).is_some())
    }

    /// The inherited variables by which lit may leave out tests.
    pub fn narrowing_variables(&self) -> Vec<&'static str> {
        self.inherited(&NARROWING_VARIABLES, &NARROWING)
    }

    /// The inherited variables by which lit may count a failure as expected, or a
    /// test as unsupported.
    pub fn relabelling_variables(&self) -> Vec<&'static str> {
        self.inherited(&RELABELLING_VARIABLES, &RELABELLING)
    }

    /// Whether they let lit rewrite the tests that fail.
    pub fn updates_tests(&self) -> bool {
        value(&self.words, "--update-tests").is_some()
    }

    /// Whether one may ask lit to print something, as `-a` and `--time-tests` do.
    pub fn asks_for_output(&self) -> bool {
        let is_silent = |word: &str| {
            let mut known = SILENT.iter().chain(&NARROWING).chain(&RELABELLING);
            known.any(|option| names(word, option))
                || ["-j", "-D"].iter().any(|short| word.starts_with(short))
                || ["-s", "-q", "-i"].contains(&word)
        };
        (self.words.iter()).any(|word| word.starts_with('-') && !is_silent(word))
    }

    /// The same, with a line from lit for each test as it ends, in place of the
    /// progress bar that the tree's own options ask for.
    #[must_use]
    pub fn with_each_result(mut self) -> Self {
        self.lists_each_result = true;
        self
    }

    /// The same for a run that is only compared with: it writes no report of the
    /// user's, and updates no test.
    #[must_use]
    pub fn without_outputs(&self) -> Self {
        let mut options = self.without(&OUTPUTS);
        options.report_copy = None;
        options
    }

    /// The same for running a few of the tests again, which has no filter either.
    #[must_use]
    pub fn for_rerun(&self) -> Self {
        self.without_outputs().without(&NARROWING)
    }

    fn without(&self, options: &[&str]) -> Self {
        let strip = |words: &[String]| {
            let (mut words, mut kept) = (words.iter(), Vec::new());
            while let Some(word) = words.next() {
                match options.iter().find(|it| names(word, it)) {
                    Some(it) if !word.contains('=') && !FLAGS.contains(it) => _ = words.next(),
                    Some(_) => {}
                    None => kept.push(word.clone()),
                }
            }
            kept
        };
        let (typed, inherited) = self.words.split_at(self.typed);
        let typed = strip(typed);
        Self {
            typed: typed.len(),
            words: [typed, strip(inherited)].concat(),
            ..self.clone()
        }
    }

    pub(super) fn has_time_limit(&self) -> bool {
        value(&self.words, "--timeout").is_some()
    }

    /// The same, with a limit on each test's time.
    #[must_use]
    pub fn with_time_limit(mut self, seconds: u32) -> Self {
        self.words.push(format!("--timeout={seconds}"));
        self
    }

    /// What follows the last use of an `option` that was typed.
    pub(super) fn typed_value(&self, option: &str) -> Option<&str> {
        value(&self.words[..self.typed], option)
    }

    fn inherited(&self, variables: &[&str], options: &[&str]) -> Vec<&'static str> {
        let set = self.variables.iter().filter(|it| variables.contains(it));
        let is_given = |option: &&str| value(&self.words[self.typed..], option).is_some();
        let in_opts = options.iter().any(is_given).then_some("LIT_OPTS");
        set.copied().chain(in_opts).collect()
    }

    fn add(&mut self, given: Vec<String>) -> Result<()> {
        let mut words = Vec::new();
        for word in given {
            self.expand(word, DEEPEST_FILE, &mut words)?;
        }
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            if let Some((_, why)) = UNUSABLE.iter().find(|(option, _)| names(&word, option)) {
                return Err(unusable(&word, why));
            }
            let mut next = || {
                words
                    .next()
                    .ok_or_else(|| unusable(&word, "it lacks its value"))
            };
            // lit writes one JSON report, and that one is ours.
            let report = match word.as_str() {
                "-o" | "--output" => Some(next()?),
                _ => (word.strip_prefix("--output=").or(word.strip_prefix("-o"))).map(Into::into),
            };
            match report {
                Some(path) => self.report_copy = Some(self.cwd.join(path)),
                None if word == "--filter" => self.words.push(format!("--filter={}", next()?)),
                None => self.words.push(word),
            }
        }
        Ok(())
    }

    fn expand(&self, word: String, depth: usize, words: &mut Vec<String>) -> Result<()> {
        let Some(file) = word.strip_prefix('@') else {
            words.push(word);
            return Ok(());
        };
        let depth = (depth.checked_sub(1)).ok_or_else(|| unusable(&word, "it includes itself"))?;
        let text = hlsl_fs::read_text(&self.cwd.join(file))?;
        let text = text.ok_or_else(|| unusable(&word, "there is no such file"))?;
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        lines.try_for_each(|line| self.expand(line.into(), depth, words))
    }
}

const OPEN_QUOTE: &str = "a quote is not closed";

fn split(line: &str) -> Result<Vec<String>> {
    shlex::split(line).ok_or_else(|| unusable(line, OPEN_QUOTE))
}

/// Windows' paths have backslashes, so there they hide as NUL, which no argument holds.
fn split_typed(line: &str) -> Result<Vec<String>> {
    if !cfg!(windows) {
        return split(line);
    }
    let words = shlex::split(&line.replace('\\', "\0"));
    let words = words.ok_or_else(|| unusable(line, OPEN_QUOTE))?;
    Ok(words.iter().map(|it| it.replace('\0', "\\")).collect())
}

/// Whether `word` is `option`, which lit lets anyone shorten.
fn names(word: &str, option: &str) -> bool {
    let name = word.split('=').next().unwrap_or(word);
    let is_another = || NARROWING.contains(&name) || RELABELLING.contains(&name);
    name == option || (name.len() > "--no".len() && option.starts_with(name) && !is_another())
}

/// What follows the last use of `option`. For a flag, that means nothing.
fn value<'a>(words: &'a [String], option: &str) -> Option<&'a str> {
    let index = words.iter().rposition(|word| names(word, option))?;
    let attached = words[index].split_once('=').map(|(_, value)| value);
    Some(attached.unwrap_or(words.get(index + 1).map_or("", String::as_str)))
}

pub(super) fn unusable(argument: &str, why: &'static str) -> Error {
    let argument = argument.into();
    Error::UnusableLitArgument { argument, why }
}
