//! Which tests a run of lit was asked for. Its report cannot say: that lacks
//! whatever was filtered out or never reached.

use std::collections::HashSet;

use camino::{Utf8Path, Utf8PathBuf};
use fancy_regex::RegexBuilder;
use hlsl_fs::Environment;
use hlsl_process::CancelToken;

use super::Options;
use super::listing::{Features, Listing};
use super::selector::SEPARATOR;
use crate::plan::Action;
use crate::{Result, Step};

/// Typed options that leave out tests which only lit could name.
const UNPREDICTABLE: [&str; 3] = ["--filter-failed", "--exclude-xfail", "--no-gtest-sharding"];

/// What a test step gives lit.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub inputs: Vec<Utf8PathBuf>,
    /// Whether each input is one test.
    are_files: bool,
    /// The selectors, where they are patterns.
    pub filter: Option<String>,
    pub options: Options,
    /// Whether the tree's `LLVM_LIT_ARGS` leave tests out.
    pub is_narrowed_by_tree: bool,
}

impl Request {
    pub(super) fn new(
        inputs: Vec<Utf8PathBuf>,
        are_files: bool,
        filter: Option<String>,
        options: &Options,
    ) -> Self {
        Self {
            inputs,
            are_files,
            filter,
            options: options.clone(),
            is_narrowed_by_tree: false,
        }
    }
}

/// The tests that a step must run: those that it selects, less those that typed
/// options leave out on purpose.
#[derive(Clone, Debug, Default)]
pub struct Requested {
    /// Tests that are known by their paths.
    files: Vec<Utf8PathBuf>,
    /// Tests that are known by their full names.
    names: Vec<String>,
    /// How many of those a typed shard or count leaves out.
    spared: usize,
    has_unnamed: bool,
    is_narrowed_by_tree: bool,
    empty_input: Option<Utf8PathBuf>,
    features: Features,
}

impl Requested {
    /// Asks lit to list the tests, unless `step` names only files. This runs no
    /// test, and may be called while the step itself runs.
    pub fn of(step: &Step, env: &Environment, cancel: &CancelToken) -> Result<Self> {
        let Action::Test { tree, request, .. } = &step.action else {
            return Ok(Self::default());
        };
        if request.are_files && !request.options.narrows() {
            return Ok(Self {
                files: request.inputs.clone(),
                ..Self::default()
            });
        }
        let listing = Listing::of(step, env, cancel)?;
        let names = Vec::from_iter(listing.tests.iter().map(String::as_str));
        let mut sources = request
            .inputs
            .iter()
            .filter(|it| !it.starts_with(tree.dir()));
        Ok(Self {
            empty_input: sources.find(|input| !holds_any(input, &names)).cloned(),
            features: listing.features,
            ..Self::narrowed(names, request)
        })
    }

    /// The tests that should be among the full names that `ran`, and are not.
    pub fn missing(&self, ran: &[&str]) -> Vec<String> {
        let mut unclaimed: HashSet<&str> = ran.iter().copied().collect();
        let absent = self
            .names
            .iter()
            .filter(|it| !unclaimed.contains(it.as_str()));
        let mut missing = Vec::from_iter(absent.cloned());
        for file in &self.files {
            // Two suites may have the same name for a test, so each counts once.
            let fitting = unclaimed
                .iter()
                .filter(|name| file.ends_with(in_suite(name)));
            match fitting.max_by_key(|name| in_suite(name).len()).copied() {
                Some(name) => _ = unclaimed.remove(name),
                None => missing.push(file.to_string()),
            }
        }
        missing.truncate(missing.len().saturating_sub(self.spared));
        missing
    }

    /// Whether [`Self::missing`] covers every test. It cannot with GoogleTest's
    /// shards, with an option such as `--filter-failed`, or where only the number
    /// of tests is known.
    pub fn is_exact(&self) -> bool {
        !self.has_unnamed && self.spared == 0
    }

    /// Whether the tree's own `LLVM_LIT_ARGS` may leave tests out.
    pub fn is_narrowed_by_tree(&self) -> bool {
        self.is_narrowed_by_tree
    }

    /// A source path that holds no test. lit passes over one beside a good one.
    pub fn empty_input(&self) -> Option<&Utf8Path> {
        self.empty_input.as_deref()
    }

    /// The suites' features, if lit had to be asked for the tests.
    pub fn features(&self) -> &Features {
        &self.features
    }

    /// Does to the `names` what lit does, for the options that were typed.
    fn narrowed(mut names: Vec<&str>, request: &Request) -> Self {
        let typed = |option| request.options.typed_value(option);
        let mut is_known = !UNPREDICTABLE.into_iter().any(|it| typed(it).is_some());
        let wanted = request.filter.as_deref().or(typed("--filter"));
        for (pattern, must_match) in [(wanted, true), (typed("--filter-out"), false)] {
            let Some(pattern) = pattern else { continue };
            match RegexBuilder::new(pattern).case_insensitive(true).build() {
                Ok(regex) => names.retain(|it| regex.is_match(it).ok() == Some(must_match)),
                // Python has patterns of its own.
                Err(_) => is_known = false,
            }
        }
        let number = |option| typed(option)?.parse::<usize>().ok().filter(|&it| it > 0);
        let mut count = names.len();
        if let Some(shards) = number("--num-shards") {
            // Where an inherited variable says which shard, take the smallest.
            count = (number("--run-shard").unwrap_or(shards) - 1..count)
                .step_by(shards)
                .len();
        }
        let spared = names.len() - count.min(number("--max-tests").unwrap_or(count));
        let named = names.iter().filter(|name| is_known && !is_shard(name));
        let named = Vec::from_iter(named.map(|&name| name.to_owned()));
        Self {
            has_unnamed: named.len() < names.len(),
            is_narrowed_by_tree: request.is_narrowed_by_tree,
            names: named,
            spared,
            ..Self::default()
        }
    }
}

fn in_suite(full_name: &str) -> &str {
    full_name.split_once(SEPARATOR).map_or(full_name, |it| it.1)
}

/// lit lists a GoogleTest program as `Program/0/4`, and reports its cases.
fn is_shard(name: &str) -> bool {
    let mut last_two = name.rsplitn(3, '/').take(2);
    last_two.all(|part| part.parse::<u32>().is_ok())
}

/// A name starts at its suite's top, which is at or above `input`.
fn holds_any(input: &Utf8Path, names: &[&str]) -> bool {
    let is_inside = |path: Utf8PathBuf| path.starts_with(input) && path.exists();
    let is_here = |name| {
        input
            .ancestors()
            .any(|top| is_inside(top.join(in_suite(name))))
    };
    names.iter().any(|name| is_shard(name) || is_here(name))
}
