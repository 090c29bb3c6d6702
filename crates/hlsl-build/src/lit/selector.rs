//! What one word of a user's means: a path, a pasted name or a pattern.

use camino::{Utf8Path, Utf8PathBuf};
use fancy_regex::{Regex, RegexBuilder, escape};

use crate::{Error, Result};

pub(super) const SEPARATOR: &str = " :: ";

#[derive(Clone, Debug)]
pub(super) struct Selector {
    pub typed: String,
    /// The suite in a pasted name, or in a path into the build tree.
    pub suite: Option<String>,
    pub meaning: Meaning,
}

#[derive(Clone, Debug)]
pub(super) enum Meaning {
    /// A file or directory, relative to the suite.
    Path(String),
    /// As lit's `--filter` takes it.
    Pattern(Regex),
}

/// Where a path may start or lead.
pub(super) struct Places<'a> {
    pub checkout: &'a Utf8Path,
    pub cwd: &'a Utf8Path,
    pub tests_dir: Utf8PathBuf,
    pub suites_dir: Utf8PathBuf,
}

impl Places<'_> {
    /// The name within the suite of a source file or directory.
    fn source(&self, typed: &str) -> Option<String> {
        let mut bases = [&*self.tests_dir, self.checkout, self.cwd];
        if self.cwd.starts_with(&self.tests_dir) {
            bases.rotate_right(1);
        }
        let paths = bases
            .iter()
            .map(|base| hlsl_fs::resolve_path(&base.join(typed)));
        paths
            .filter(|path| path.exists())
            .find_map(|path| relative_name(&path, &self.tests_dir))
    }

    /// The suite and test of a path as lit itself wants it, in the build tree.
    fn built(&self, typed: &str) -> Option<(String, String)> {
        let climbs_out = self.cwd.starts_with(&self.suites_dir) && self.source(typed).is_some();
        let path = hlsl_fs::resolve_path(&self.cwd.join(typed));
        let name = relative_name(&path, &self.suites_dir)
            .filter(|name| !name.is_empty() && !climbs_out)?;
        let (suite, name) = name.split_once('/').unwrap_or((&name, ""));
        Some((suite.to_lowercase(), name.into()))
    }
}

impl Selector {
    pub(super) fn read(typed: String, places: &Places<'_>) -> Result<Self> {
        if typed.is_empty() {
            return Err(Error::NoSuchTest {
                selector: typed,
                near: Vec::new(),
            });
        }
        let pattern = |pattern: &str| {
            let regex = RegexBuilder::new(pattern).case_insensitive(true).build();
            regex
                .map(Meaning::Pattern)
                .map_err(|cause| Error::BadPattern {
                    selector: typed.clone(),
                    cause: cause.to_string(),
                })
        };
        let (suite, meaning) = match (
            pasted_name(&typed).or_else(|| places.built(&typed)),
            places.source(&typed),
        ) {
            (Some((suite, name)), _) if places.tests_dir.join(&name).exists() => (
                Some(suite),
                Meaning::Path(if name == "." { String::new() } else { name }),
            ),
            (Some((suite, name)), _) => (
                Some(suite),
                pattern(&format!("{SEPARATOR}{}$", escape(&name)))?,
            ),
            (None, Some(name)) => match relative_name(name.as_str().into(), "Unit".into()) {
                Some(name) => (Some("unit".into()), Meaning::Path(name)),
                None => (None, Meaning::Path(name)),
            },
            (None, None) => (None, pattern(&typed)?),
        };
        Ok(Self {
            typed,
            suite,
            meaning,
        })
    }

    /// The selector as a pattern for lit's `Suite :: name`.
    pub(super) fn pattern(&self) -> String {
        let suite = self
            .suite
            .as_deref()
            .map(|name| format!("^OffloadTest-{}", escape(name)));
        let rest = match &self.meaning {
            Meaning::Path(path) if path.is_empty() => SEPARATOR.into(),
            Meaning::Path(path) => format!("{SEPARATOR}{}(?:/|$)", escape(path)),
            Meaning::Pattern(regex) => regex.as_str().into(),
        };
        suite.unwrap_or_default() + &rest
    }

    pub(super) fn matches(&self, full_name: &str) -> bool {
        let (suite, name) = full_name.split_once(SEPARATOR).unwrap_or(("", full_name));
        let suite_fits =
            |wanted: &String| suite.eq_ignore_ascii_case(&format!("OffloadTest-{wanted}"));
        self.suite.as_ref().is_none_or(suite_fits)
            && match &self.meaning {
                Meaning::Path(path) => Utf8Path::new(name).starts_with(path),
                Meaning::Pattern(regex) => regex.is_match(full_name).unwrap_or(false),
            }
    }
}

pub(super) fn relative_name(path: &Utf8Path, tests_dir: &Utf8Path) -> Option<String> {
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
pub(super) fn join_pasted_names(words: &[String]) -> Vec<String> {
    let mut joined: Vec<String> = Vec::new();
    for word in words {
        match joined.last_mut() {
            Some(last) if word == "::" || last.ends_with(" ::") => *last = format!("{last} {word}"),
            _ => joined.push(word.clone()),
        }
    }
    joined
}
