use camino::{Utf8Path, Utf8PathBuf};

use crate::lit::Suite;
use crate::lit::selector::{
    Meaning, Places, SEPARATOR, Selector, join_pasted_names, relative_name,
};
use crate::{Error, Result, Tree};

/// The part of the offload suites that some selectors name: their union.
#[derive(Clone, Debug)]
pub struct Selection {
    tests_dir: Utf8PathBuf,
    selectors: Vec<Selector>,
}

impl Selection {
    /// Reads selectors for the tests of the offload `checkout`. Each is a file
    /// or directory (relative to the suite, the checkout or `cwd`, or in
    /// `tree`), a name
    /// pasted from lit's output, or else a pattern. None selects everything.
    pub fn new(words: &[String], checkout: &Utf8Path, tree: &Tree, cwd: &Utf8Path) -> Result<Self> {
        let places = Places {
            checkout,
            cwd,
            tests_dir: checkout.join("test"),
            suites_dir: tree.suites_dir(),
        };
        let selectors = join_pasted_names(words)
            .into_iter()
            .map(|typed| Selector::read(typed, &places));
        Ok(Self {
            selectors: selectors.collect::<Result<_>>()?,
            tests_dir: places.tests_dir,
        })
    }

    /// Whether the first word could as well name a suite: it is no path or
    /// pasted name, and has nothing of a pattern about it.
    pub fn may_begin_with_suite(&self) -> bool {
        self.selectors.first().is_some_and(|first| {
            let is_name = first
                .typed
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
            Suite::usual_names().contains(&first.typed.as_str())
                || (is_name && matches!(first.meaning, Meaning::Pattern(_)))
        })
    }

    /// Refuses a selector that is only a pattern, where paths are wanted.
    pub fn require_paths(&self) -> Result<()> {
        let is_pattern = |selector: &&Selector| {
            selector.suite.is_none() && matches!(selector.meaning, Meaning::Pattern(_))
        };
        self.selectors
            .iter()
            .find(is_pattern)
            .map_or(Ok(()), |selector| Err(self.no_such_test(selector)))
    }

    /// Whether this is everything.
    pub fn is_everything(&self) -> bool {
        self.selectors.is_empty()
    }

    /// The suites that pasted names ask for.
    pub fn named_suites(&self) -> impl Iterator<Item = &str> {
        self.selectors
            .iter()
            .filter_map(|selector| selector.suite.as_deref())
    }

    /// Whether every selector is a pasted name, which says its suite.
    pub fn has_only_named_suites(&self) -> bool {
        !self.is_everything() && self.selectors.iter().all(|it| it.suite.is_some())
    }

    /// Takes pasted names to mean those tests in whichever suite is run.
    pub fn in_any_suite(mut self) -> Self {
        self.selectors
            .iter_mut()
            .for_each(|selector| selector.suite = None);
        self
    }

    /// Whether any selector could match in `suite`, when it is one of several.
    pub fn reaches(&self, suite: &Suite) -> bool {
        let reaches = |selector: &Selector| match &selector.suite {
            Some(named) => named == suite.name(),
            None => suite.is_in_umbrella() && !suite.is_unit(),
        };
        self.selectors.iter().any(reaches) || (self.is_everything() && suite.is_in_umbrella())
    }

    /// Refuses a selector that no source file of these suites matches, before
    /// anything is built. Unit tests have no files, so beside them a pattern passes.
    pub fn check(&self, suites: &[Suite]) -> Result<()> {
        let unchecked = |selector: &Selector| {
            let names_a_file = [".test", ".yaml"]
                .iter()
                .any(|end| selector.typed.ends_with(end));
            !names_a_file
                && suites.iter().any(|suite| {
                    suite.is_unit() && selector.suite.as_ref().is_none_or(|name| name == "unit")
                })
        };
        let may_be_empty = |selector: &Selector| match &selector.meaning {
            Meaning::Path(path) => self.tests_dir.join(path).is_dir(),
            Meaning::Pattern(_) => true,
        };
        let mut patterns = self
            .selectors
            .iter()
            .filter(|selector| may_be_empty(selector) && !unchecked(selector))
            .peekable();
        if patterns.peek().is_none() {
            return Ok(());
        }
        let files = self.source_files();
        let names = suites.iter().flat_map(|suite| {
            files
                .iter()
                .map(move |file| format!("{}{SEPARATOR}{file}", suite.lit_name()))
        });
        let names: Vec<_> = names.collect();
        match patterns.find(|selector| !names.iter().any(|name| selector.matches(name))) {
            Some(selector) => Err(self.no_such_test(selector)),
            None => Ok(()),
        }
    }

    /// Refuses a selector that matches none of the tests that lit reported, by
    /// their full names. lit itself is content when only one selector matches.
    pub fn check_ran(&self, full_names: &[String]) -> Result<()> {
        match self
            .selectors
            .iter()
            .find(|selector| !full_names.iter().any(|name| selector.matches(name)))
        {
            Some(selector) => Err(self.no_such_test(selector)),
            None => Ok(()),
        }
    }

    /// The same in another offload `checkout`, less the selectors that match nothing
    /// there. `None` if that leaves none.
    pub fn moved_to(&self, checkout: &Utf8Path) -> Option<Self> {
        let mut moved = Self {
            tests_dir: checkout.join("test"),
            selectors: Vec::new(),
        };
        let files = moved.source_files();
        let matches_any = |selector: &&Selector| {
            let suites = selector
                .suite
                .as_deref()
                .map_or(Suite::usual_names().to_vec(), |it| vec![it]);
            let matches = |suite: &&str| {
                files
                    .iter()
                    .any(|it| selector.matches(&format!("OffloadTest-{suite}{SEPARATOR}{it}")))
            };
            // Unit tests have no files to go by.
            selector.suite.as_deref() == Some("unit") || suites.iter().any(matches)
        };
        moved.selectors = self.selectors.iter().filter(matches_any).cloned().collect();
        (moved.is_everything() == self.is_everything()).then_some(moved)
    }

    /// Whether it takes in the test that lit calls `full_name`, if its suite is run.
    pub fn includes(&self, full_name: &str) -> bool {
        self.is_everything() || self.selectors.iter().any(|it| it.matches(full_name))
    }

    /// Whether each selector is one test's file.
    pub(super) fn names_only_files(&self) -> bool {
        let is_file = |selector: &Selector| match &selector.meaning {
            Meaning::Path(path) => self.tests_dir.join(path).is_file(),
            Meaning::Pattern(_) => false,
        };
        !self.is_everything() && self.selectors.iter().all(is_file)
    }

    /// The paths to give lit, and the `--filter` if one is needed.
    pub(crate) fn inputs(&self, suites: &[Suite]) -> (Vec<Utf8PathBuf>, Option<String>) {
        let whole = || suites.iter().map(|suite| suite.dir().into()).collect();
        let paths = self
            .selectors
            .iter()
            .map(|selector| match &selector.meaning {
                Meaning::Path(path) => Some((selector, path)),
                Meaning::Pattern(_) => None,
            });
        match paths.collect::<Option<Vec<_>>>() {
            Some(paths) if paths.is_empty() => (whole(), None),
            Some(paths) => {
                let mut inputs = Vec::new();
                for suite in suites {
                    let here = paths.iter().filter(|(selector, _)| {
                        selector
                            .suite
                            .as_ref()
                            .is_none_or(|name| name == suite.name())
                    });
                    inputs.extend(here.map(|(_, path)| suite.dir().join(path)));
                }
                // lit would run a test once for each path that leads to it.
                inputs.sort();
                inputs.dedup_by(|later, earlier| later.starts_with(earlier));
                (inputs, None)
            }
            None => {
                let patterns: Vec<_> = self.selectors.iter().map(Selector::pattern).collect();
                (whole(), Some(patterns.join("|")))
            }
        }
    }

    /// The name of each file in the checkout that may be a test, selected or not.
    pub fn source_files(&self) -> Vec<String> {
        let entries = walkdir::WalkDir::new(&self.tests_dir).into_iter();
        let entries = entries
            .filter_entry(|entry| entry.file_name() != "Inputs")
            .flatten();
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        let names = files
            .filter_map(|file| relative_name(Utf8Path::from_path(file.path())?, &self.tests_dir));
        let is_support = |name: &str| {
            [".py", ".in", ".txt", ".md", ".cfg"]
                .iter()
                .any(|end| name.ends_with(end))
        };
        names.filter(|name| !is_support(name)).collect()
    }

    fn no_such_test(&self, selector: &Selector) -> Error {
        let typed = selector.typed.rsplit(SEPARATOR).next().unwrap_or_default();
        let typed = typed.rsplit_once("test/").map_or(typed, |(_, name)| name);
        let files = self.source_files();
        let dirs = files
            .iter()
            .filter_map(|file| Some(file.rsplit_once('/')?.0));
        let mut near = hlsl_fs::near_misses(typed, files.iter().map(String::as_str).chain(dirs));
        fn name(path: &str) -> &str {
            path.rsplit('/').next().unwrap_or(path)
        }
        fn stem(path: &str) -> &str {
            name(path).split('.').next().unwrap_or_default()
        }
        for part in [name, stem] {
            if near.is_empty() {
                let parts = hlsl_fs::near_misses(part(typed), files.iter().map(|file| part(file)));
                let file_with = |wanted: &String| files.iter().find(|file| part(file) == wanted);
                near = parts.iter().filter_map(file_with).cloned().collect();
            }
        }
        Error::NoSuchTest {
            selector: selector.typed.clone(),
            near,
        }
    }
}
