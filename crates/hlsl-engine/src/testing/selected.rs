//! Reads which tests a request means.

use camino::Utf8PathBuf;
use hlsl_build::lit::Selection;
use hlsl_resolve::Resolver;
use hlsl_triage::{Report, TestResult};
use hlsl_worktree::{Kind, Worktree};

use super::failed;
use super::suites::is_usual;
use crate::context::Context;
use crate::project::Project;
use crate::{Error, Result};

/// The tests that a request means.
#[derive(Clone, Debug)]
pub(crate) enum Selected {
    /// Of the offload suites that are named, or with none those of the umbrella.
    Offload(Vec<String>, Selection),
    /// Of LLVM or DXC, by source path.
    Paths(Vec<Utf8PathBuf>),
}

impl Selected {
    /// Reads `[SUITE] [SELECTOR…]`.
    pub(crate) fn of_words(ctx: &Context, project: &Project, words: &[String]) -> Result<Self> {
        let Some((first, rest)) = words.split_first() else {
            return Self::of_suites(ctx, project, Vec::new(), &[]);
        };
        match first.strip_prefix("check-hlsl-").unwrap_or(first) {
            "all" | "check-hlsl" => Self::of_suites(ctx, project, Vec::new(), rest),
            suite if selection(ctx, project, words)?.may_begin_with_suite() => {
                // As a pattern, `vk` would match every test of `clang-vk`.
                let (mut suites, selectors): (Vec<_>, Vec<_>) =
                    rest.iter().cloned().partition(|word| is_usual(word));
                suites.insert(0, suite.into());
                let selection = selection(ctx, project, &selectors)?;
                let is_other = |named: &&str| !suites.iter().any(|suite| suite == named);
                if let Some(other) = selection.named_suites().find(is_other) {
                    return Err(Error::TwoSuites(other.into(), suite.into()));
                }
                Ok(Self::Offload(suites, selection))
            }
            _ => Self::of_suites(ctx, project, Vec::new(), words),
        }
    }

    pub(crate) fn of_suites(
        ctx: &Context,
        project: &Project,
        suites: Vec<String>,
        selectors: &[String],
    ) -> Result<Self> {
        let selection = selection(ctx, project, selectors)?;
        Ok(match suites.is_empty() {
            true => Self::Offload(suites, selection),
            false => Self::Offload(suites, selection.in_any_suite()),
        })
    }

    /// Takes pasted names to mean those tests in whichever suite is run.
    pub(crate) fn in_any_suite(mut self) -> Self {
        if let Self::Offload(_, selection) = &mut self {
            *selection = selection.clone().in_any_suite();
        }
        self
    }

    /// The offload suites that will run, if the request itself says which.
    pub(super) fn named_suites(&self) -> Option<Vec<&str>> {
        match self {
            Self::Paths(_) => Some(Vec::new()),
            Self::Offload(suites, selection) if suites.is_empty() => {
                (selection.has_only_named_suites()).then(|| selection.named_suites().collect())
            }
            Self::Offload(suites, _) => Some(suites.iter().map(String::as_str).collect()),
        }
    }

    /// Whether this is every test of every suite.
    pub(crate) fn is_everything(&self) -> bool {
        matches!(self, Self::Offload(suites, selection) if suites.is_empty() && selection.is_everything())
    }

    /// Whether a `test` of another run would be among these, which gave `report`.
    pub(crate) fn includes(&self, test: &TestResult, report: &Report) -> bool {
        let Some(sibling) = report.tests().iter().find(|it| it.suite() == test.suite()) else {
            return self.is_everything();
        };
        match self {
            Self::Offload(_, selection) => selection.includes(test.full_name()),
            Self::Paths(paths) => paths.iter().any(|path| {
                // A name starts at its suite's top, which a test that has run shows.
                let top = path.ancestors().find(|it| it.join(sibling.name()).exists());
                top.is_some_and(|top| top.join(test.name()).starts_with(path))
            }),
        }
    }

    /// Just these `tests` of them, or where those have no files of their own, more.
    pub(crate) fn narrowed_to(
        &self,
        ctx: &Context,
        project: &Project,
        tests: &Report,
    ) -> Result<Self> {
        let Self::Paths(paths) = self else {
            let mut names =
                Vec::from_iter(tests.tests().iter().map(|it| failed::selector(it).into()));
            names.dedup();
            return Self::of_suites(ctx, project, Vec::new(), &names);
        };
        let files_of = |test: &TestResult| {
            let candidates = paths.iter().flat_map(|path| {
                let files = path.ancestors().map(|top| top.join(test.name()));
                files.filter(move |it| it.starts_with(path) && it.is_file())
            });
            Some(Vec::from_iter(candidates)).filter(|it| !it.is_empty())
        };
        let files = tests
            .tests()
            .iter()
            .map(files_of)
            .collect::<Option<Vec<_>>>();
        Ok(Self::Paths(files.map_or(paths.clone(), |it| it.concat())))
    }

    /// Reads the paths of `hd lit`, which also decide the project: the
    /// target's own tests run in its own tree, and offload tests as `hd test` runs them.
    pub(crate) fn of_paths(
        ctx: &Context,
        resolver: &Resolver,
        target: &Worktree,
        profile: Option<&str>,
        words: &[String],
    ) -> Result<(Project, Self)> {
        let project = Project::to_build(ctx, resolver, target, profile)?;
        let build_dir = project.main.tree.dir();
        let own = |word: &String| {
            let paths = [&ctx.cwd, target.path()].map(|it| hlsl_fs::resolve_path(&it.join(word)));
            let is_source = |it: &Utf8PathBuf| it.exists() && !it.starts_with(build_dir);
            (paths.into_iter()).find(|it| it.starts_with(target.path()) && is_source(it))
        };
        if target.kind() != Kind::Offload
            && let Some(paths) = words.iter().map(own).collect::<Option<Vec<_>>>()
        {
            return Ok((project.keeping_suite_out()?, Self::Paths(paths)));
        }
        let offload = Project::to_test(ctx, resolver, target, profile).and_then(|project| {
            let selection = selection(ctx, &project, words)?;
            selection.require_paths()?;
            Ok((project, Self::Offload(Vec::new(), selection)))
        });
        match (offload, words.iter().find(|word| own(word).is_none())) {
            (Err(_), Some(word)) if target.kind() != Kind::Offload => {
                Err(no_such_path(ctx, target, word))
            }
            (offload, _) => offload,
        }
    }
}

fn selection(ctx: &Context, project: &Project, words: &[String]) -> Result<Selection> {
    let (offload, tree) = (project.offload_or_target(), &project.main.tree);
    Ok(Selection::new(words, offload.path(), tree, &ctx.cwd)?)
}

fn no_such_path(ctx: &Context, target: &Worktree, word: &str) -> Error {
    if ctx.cwd.join(word).exists() {
        return Error::TestOfOtherCheckout(target.name().into(), word.into());
    }
    let typed = Utf8PathBuf::from(word);
    let dir = typed.parent().unwrap_or(&typed);
    let listings = [&ctx.cwd, target.path()].map(|base| base.join(dir).read_dir_utf8());
    let entries = listings.into_iter().flatten().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_owned());
    let near = hlsl_fs::near_misses(typed.file_name().unwrap_or(word), names);
    let near = near.iter().map(|name| dir.join(name).into_string());
    Error::NoTestAt(target.name().into(), word.into(), near.collect())
}
