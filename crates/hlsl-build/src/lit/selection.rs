use camino::{Utf8Path, Utf8PathBuf};
use fancy_regex::{Regex, RegexBuilder};

use crate::lit::Suite;
use crate::{Error, Result};

const SEPARATOR: &str = " :: ";

/// The part of the offload suites that some selectors name: their union.
#[derive(Clone, Debug)]
pub struct Selection {
    tests_dir: Utf8PathBuf,
    selectors: Vec<Selector>,
}

#[derive(Clone, Debug)]
struct Selector {
    typed: String,
    /// The suite in a pasted name, or in a path into the build tree.
    suite: Option<String>,
    what: What,
}

#[derive(Clone, Debug)]
enum What {
    /// A file or directory, relative to the suite.
    Path(String),
    /// As lit's `--filter` takes it.
    Pattern(Regex),
}

impl Selection {
    /// Reads selectors for the tests of the offload `checkout`. Each is a file
    /// or directory (relative to the suite, the checkout or `cwd`), a name
    /// pasted from lit's output, or else a pattern. None selects everything.
    pub fn new(words: &[String], checkout: &Utf8Path, cwd: &Utf8Path) -> Result<Self> {
        let tests_dir = checkout.join("test");
        let mut bases = vec![tests_dir.as_path(), checkout, cwd];
        if cwd.starts_with(&tests_dir) {
            bases.rotate_right(1);
        }
        let selectors = join_pasted_names(words)
            .into_iter()
            .map(|typed| Selector::read(typed, &tests_dir, &bases));
        Ok(Self {
            selectors: selectors.collect::<Result<_>>()?,
            tests_dir,
        })
    }

    /// Whether `word`, standing where a suite might, is rather a selector.
    pub fn begins_with_selector(words: &[String], checkout: &Utf8Path, cwd: &Utf8Path) -> bool {
        let is_name = |word: &str| {
            word.chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        let first = Self::new(words, checkout, cwd)
            .ok()
            .and_then(|all| all.selectors.into_iter().next());
        match (words.first(), first) {
            (Some(word), _) if Suite::usual_names().contains(&word.as_str()) => false,
            (_, Some(first)) => matches!(first.what, What::Path(_)) || !is_name(&first.typed),
            (word, None) => word.is_some_and(|word| !is_name(word)),
        }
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
    /// anything is built. Unit tests have no files to match, so they pass.
    pub fn check(&self, suites: &[Suite]) -> Result<()> {
        let unchecked = |selector: &Selector| {
            suites.iter().any(|suite| {
                suite.is_unit() && selector.suite.as_ref().is_none_or(|name| name == "unit")
            })
        };
        let mut patterns = self
            .selectors
            .iter()
            .filter(|selector| matches!(selector.what, What::Pattern(_)) && !unchecked(selector))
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

    /// The paths to give lit, and the `--filter` if one is needed.
    pub(crate) fn inputs(&self, suites: &[Suite]) -> (Vec<Utf8PathBuf>, Option<String>) {
        let whole = || suites.iter().map(|suite| suite.dir().into()).collect();
        let paths = self.selectors.iter().map(|selector| match &selector.what {
            What::Path(path) => Some((selector, path)),
            What::Pattern(_) => None,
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

    fn source_files(&self) -> Vec<String> {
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
        if near.is_empty() {
            let stem = |path: &str| {
                path.rsplit('/')
                    .next()
                    .unwrap_or(path)
                    .split('.')
                    .next()
                    .map(str::to_owned)
                    .unwrap_or_default()
            };
            let stems = hlsl_fs::near_misses(&stem(typed), files.iter().map(|file| stem(file)));
            let with_stem =
                |wanted: &String| files.iter().find(|file| stem(file) == *wanted).cloned();
            near = stems.iter().filter_map(with_stem).collect();
        }
        Error::NoSuchTest {
            selector: selector.typed.clone(),
            near,
        }
    }
}

impl Selector {
    fn read(typed: String, tests_dir: &Utf8Path, bases: &[&Utf8Path]) -> Result<Self> {
        let pasted = pasted_name(&typed);
        let (text, bases) = pasted.as_ref().map_or((&*typed, bases), |(_, name)| {
            (name, std::slice::from_ref(&tests_dir))
        });
        let mut found = bases
            .iter()
            .map(|base| hlsl_fs::resolve_path(&base.join(text)))
            .filter(|path| path.exists());
        let what = match found.find_map(|path| relative_name(&path, tests_dir)) {
            Some(path) if !text.is_empty() => What::Path(path),
            _ => {
                let pattern = match &pasted {
                    Some((_, name)) => format!("{SEPARATOR}{}$", fancy_regex::escape(name)),
                    None if typed.is_empty() => {
                        return Err(Error::NoSuchTest {
                            selector: typed,
                            near: Vec::new(),
                        });
                    }
                    None => typed.clone(),
                };
                What::Pattern(
                    RegexBuilder::new(&pattern)
                        .case_insensitive(true)
                        .build()
                        .map_err(|cause| Error::BadPattern {
                            selector: typed.clone(),
                            cause: cause.to_string(),
                        })?,
                )
            }
        };
        Ok(Self {
            suite: pasted.map(|(suite, _)| suite),
            what,
            typed,
        })
    }

    /// The selector as a pattern for lit's `Suite :: name`.
    fn pattern(&self) -> String {
        let suite = self
            .suite
            .as_deref()
            .map(|name| format!("^OffloadTest-{}", fancy_regex::escape(name)));
        let rest = match &self.what {
            What::Path(path) if path.is_empty() => SEPARATOR.into(),
            What::Path(path) => format!("{SEPARATOR}{}(?:/|$)", fancy_regex::escape(path)),
            What::Pattern(regex) => regex.as_str().into(),
        };
        suite.unwrap_or_default() + &rest
    }

    fn matches(&self, full_name: &str) -> bool {
        let (suite, name) = full_name.split_once(SEPARATOR).unwrap_or(("", full_name));
        let suite_fits =
            |wanted: &String| suite.eq_ignore_ascii_case(&format!("OffloadTest-{wanted}"));
        self.suite.as_ref().is_none_or(suite_fits)
            && match &self.what {
                What::Path(path) => Utf8Path::new(name).starts_with(path),
                What::Pattern(regex) => regex.is_match(full_name).unwrap_or(false),
            }
    }
}

fn relative_name(path: &Utf8Path, tests_dir: &Utf8Path) -> Option<String> {
    Some(
        path.strip_prefix(tests_dir)
            .ok()?
            .iter()
            .collect::<Vec<_>>()
            .join("/"),
    )
}

/// The suite and test in a line such as `FAIL: OffloadTest-vk :: a.test (1 of 2)`.
fn pasted_name(line: &str) -> Option<(String, String)> {
    let (before, after) = line.trim().split_once(SEPARATOR)?;
    let suite = before.rsplit(' ').next()?.strip_prefix("OffloadTest-")?;
    let name = after
        .rsplit_once(" (")
        .filter(|(_, count)| count.contains(" of "))
        .map_or(after, |(name, _)| name);
    Some((suite.to_lowercase(), name.into()))
}

/// A name pasted with no quotes arrives as three words.
fn join_pasted_names(words: &[String]) -> Vec<String> {
    let mut joined: Vec<String> = Vec::new();
    for word in words {
        match joined.last_mut() {
            Some(last) if word == "::" || last.ends_with(" ::") => *last = format!("{last} {word}"),
            _ => joined.push(word.clone()),
        }
    }
    joined
}
