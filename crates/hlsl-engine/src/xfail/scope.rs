//! Which tests a request about `XFAIL` lines means.

use camino::Utf8PathBuf;
use hlsl_triage::{Status, TestResult};
use hlsl_worktree::Kind;
use hlsl_xfail::Suite;

use super::machines::recorded_runs;
use crate::context::Context;
use crate::project::checkout;
use crate::runs::RunReport;
use crate::{Error, Result};

/// Some tests of an offload checkout, which need be in no workspace.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct XfailScope {
    /// The checkout, or a worktree that resolves to one. By default, the current one.
    pub spec: Option<String>,
    /// Files, directories, names or parts of names. None means all.
    pub tests: Vec<String>,
}

impl XfailScope {
    /// The tests as they are now, knowing the features that this machine's runs had.
    pub(super) fn read(&self, ctx: &Context) -> Result<Suite> {
        let mut paths = Vec::from_iter(
            self.tests
                .is_empty()
                .then(|| self.checkout(ctx))
                .transpose()?,
        );
        for word in &self.tests {
            paths.push(self.path_of(ctx, word)?);
        }
        let runs = recorded_runs(ctx)?;
        let features = runs
            .iter()
            .flat_map(|it| it.setup().features.values().flatten());
        Ok(Suite::read(paths)?.with_features(features))
    }

    fn checkout(&self, ctx: &Context) -> Result<Utf8PathBuf> {
        if self.spec.is_none() && ctx.workspace_if_any()?.is_none() {
            let top = ctx
                .cwd
                .ancestors()
                .find(|it| it.join("test/lit.cfg.py").is_file());
            return top
                .map(Into::into)
                .ok_or(Error::NotInSuite(ctx.cwd.clone()));
        }
        let found = match ctx.find_if_any(self.spec.as_deref())? {
            Some(it) if it.kind() == Kind::Offload => Some(it),
            Some(it) if it.kind() != Kind::Golden => {
                checkout(&ctx.resolver()?, &it, Kind::Offload)?
            }
            _ => ctx.workspace()?.root_checkout(Kind::Offload).cloned(),
        };
        Ok(found.ok_or(Error::NoCheckout(Kind::Offload))?.path().into())
    }

    fn path_of(&self, ctx: &Context, word: &str) -> Result<Utf8PathBuf> {
        let here = hlsl_fs::resolve_path(&ctx.cwd.join(word));
        if word.is_empty() {
            return Err(Error::NoSuchPath("``".into()));
        } else if self.spec.is_none() && here.exists() {
            return Ok(here);
        }
        let top = self.checkout(ctx).map_err(|error| match error {
            Error::NotInSuite(_) => Error::NoSuchPath(word.into()),
            error => error,
        })?;
        let places = [top.join("test").join(word), top.join(word), here];
        match places
            .iter()
            .map(|it| hlsl_fs::resolve_path(it))
            .find(|it| it.exists())
        {
            Some(path) if path.starts_with(&top) => return Ok(path),
            Some(_) => return Err(Error::TestOfOtherCheckout(top.into(), word.into())),
            None => {}
        }
        // A line of lit's output names a suite, and every suite has the same files.
        let typed = word
            .split_once(" :: ")
            .map_or(word.into(), |(_, rest)| format!("any :: {rest}"));
        let all = Suite::read([&top])?;
        let names = all.tests().iter().map(|it| format!("any :: {}", it.name()));
        let tests = names.filter_map(|it| TestResult::new(&it, Status::Skipped, String::new()));
        let label = top.file_name().unwrap_or_default().into();
        let found = RunReport::new(label, None, tests.collect()).with_test(&typed);
        let (_, tests) = found.map_err(|error| match error {
            Error::SeveralResults(label, _, names) => {
                let names = names.iter().map(|it| it.trim_start_matches("any ").into());
                Error::SeveralResults(label, word.into(), names.collect())
            }
            Error::NoSuchResult(label, _, near) => Error::NoSuchResult(label, word.into(), near),
            error => error,
        })?;
        Ok(top.join("test").join(tests[0].name()))
    }
}
