//! Results from elsewhere: reports, logs, and zips and directories of those.

use camino::Utf8Path;
use hlsl_triage::ci::{Caveat, Job, Results};
use hlsl_triage::{Report, RunState, Setup, Status, TestResult};
use hlsl_xfail::Status as Meant;

use super::RunReport;
use crate::context::Context;
use crate::{Error, Result};

/// What is known of a run that was not recorded here.
#[derive(Clone, Debug)]
pub(super) struct Outside {
    /// `None` if the input names no commit and no device.
    pub setup: Option<Setup>,
    pub state: RunState,
    pub caveats: Vec<Caveat>,
}

/// An input, and the part of a label that chooses among its jobs.
pub(crate) struct OutsideInput<'a> {
    word: &'a str,
    results: Results,
    wanted: Option<&'a str>,
}

impl<'a> OutsideInput<'a> {
    /// Reads `FILE`, `DIRECTORY` or `-`, each perhaps with `#JOB`. `None` if `word` is
    /// none of those.
    pub(super) fn read(ctx: &Context, word: &'a str) -> Result<Option<Self>> {
        let splits = word
            .match_indices('#')
            .map(|(at, _)| (&word[..at], Some(&word[at + 1..])));
        for (name, wanted) in [(word, None)].into_iter().chain(splits) {
            let path = ctx.cwd.join(name);
            let results = match &ctx.input {
                Some(open) if name == "-" => Results::from_reader(open())?,
                _ if name.is_empty() || !path.exists() || holds_no_logs(ctx, &path)? => continue,
                _ => Results::read(&path)?,
            };
            return Ok(Some(Self {
                word: name,
                results,
                wanted,
            }));
        }
        Ok(None)
    }

    /// Its jobs as one run. They must not have a suite in common.
    pub(super) fn into_one(self, ctx: &Context) -> Result<RunReport> {
        let has_several = self.results.jobs().len() > 1;
        self.note_passed_over(ctx);
        let job = self
            .results
            .into_one(self.wanted)
            .map_err(|error| match &error {
                hlsl_triage::Error::SeveralJobs { jobs, .. } => {
                    let example = format!("{}#{}", self.word, jobs[0]);
                    Error::SeveralJobs(error.into(), example)
                }
                _ => error.into(),
            })?;
        let label = match self.wanted.filter(|_| has_several) {
            Some(_) => job.label().into(),
            None => name_of(self.word).into(),
        };
        Ok(RunReport::of_job(ctx, label, job))
    }

    /// Each job, with what to call it.
    pub(crate) fn into_jobs(self, ctx: &Context) -> Result<Vec<(String, Job)>> {
        self.note_passed_over(ctx);
        let wanted = self.wanted.map(str::to_lowercase);
        let is_wanted = |job: &&Job| {
            wanted
                .as_ref()
                .is_none_or(|it| job.label().to_lowercase().contains(it))
        };
        let jobs = self.results.jobs();
        let is_exact = jobs.iter().any(|it| Some(it.label()) == self.wanted);
        let (is_alone, count) = (jobs.len() == 1, jobs.iter().filter(is_wanted).count());
        let jobs = match is_exact || count == 0 {
            true => vec![self.results.into_one(self.wanted)?],
            false => Vec::from_iter(
                self.results
                    .into_jobs()
                    .into_iter()
                    .filter(|it| is_wanted(&it)),
            ),
        };
        let label = |job: &Job| {
            if is_alone {
                name_of(self.word)
            } else {
                job.label()
            }
            .to_owned()
        };
        Ok(Vec::from_iter(
            jobs.into_iter().map(|job| (label(&job), job)),
        ))
    }

    fn note_passed_over(&self, ctx: &Context) {
        let what = match self.results.passed_over() {
            [] => return,
            [only] => only.clone(),
            [first, rest @ ..] => format!("{first} and {} more", rest.len()),
        };
        ctx.note(format!("{} has no results in {what}", name_of(self.word)));
    }
}

fn name_of(word: &str) -> &str {
    if word == "-" { "stdin" } else { word }
}

/// A directory of sources or of a build stands for its worktree.
fn holds_no_logs(ctx: &Context, path: &Utf8Path) -> Result<bool> {
    let Some(workspace) = ctx.workspace_if_any()?.filter(|_| path.is_dir()) else {
        return Ok(false);
    };
    let dir = hlsl_fs::resolve_path(path);
    let checkout = workspace.checkout_holding(&dir);
    let has_sources = checkout.map(|it| it.has_tracked_files(&dir, &ctx.env));
    Ok(workspace.root().starts_with(&dir)
        || dir.ancestors().any(hlsl_fs::is_build_tree)
        || has_sources.transpose()? == Some(true))
}

impl RunReport {
    /// Warns of what the job's results cannot show.
    pub(super) fn of_job(ctx: &Context, label: String, job: Job) -> Self {
        warn_of_caveats(ctx, &label, &job);
        let outside = Outside {
            setup: Some(job.setup()).filter(|it| *it != Setup::default()),
            state: job.state(),
            caveats: job.caveats().into(),
        };
        Self {
            outside: Some(outside),
            ..Self::new(label, None, job.into_report())
        }
    }

    /// What the results of a run from elsewhere leave out, or cannot tell apart.
    pub fn caveats(&self) -> &[Caveat] {
        self.outside.as_ref().map_or(&[], |it| &it.caveats)
    }

    /// Whether it ran tests that its report lacks, as a succinct log does.
    pub(crate) fn has_unnamed_tests(&self) -> bool {
        self.caveats()
            .iter()
            .any(|it| matches!(it, Caveat::Unnamed { .. }))
    }

    /// Where xunit's status could mean that of the same test in `other`, takes that,
    /// so that a difference is shown only where there is one.
    pub(crate) fn align_with(&mut self, other: &Report) {
        if !self.caveats().contains(&Caveat::AmbiguousStatuses) {
            return;
        }
        let aligned = |test: &TestResult| {
            let possible = match (test.status(), Meant::from_xunit_failure(test.output())) {
                (Status::Pass, _) => &[Status::Pass, Status::XFail][..],
                (Status::Fail, Meant::XPass) => &[Status::XPass],
                (Status::Fail, Meant::Timeout) => &[Status::Fail, Status::Timeout],
                (Status::Fail, Meant::Unresolved) => &[Status::Fail, Status::Unresolved],
                _ => return None,
            };
            let theirs = other.get(test.suite(), test.name()).map(TestResult::status);
            let status = theirs
                .filter(|it| possible.contains(it))
                .unwrap_or(&possible[0]);
            TestResult::new(test.full_name(), status.clone(), test.output().into())
        };
        let tests = self.report.tests().iter();
        self.report = tests
            .map(|it| aligned(it).unwrap_or_else(|| it.clone()))
            .collect();
    }
}

pub(crate) fn warn_of_caveats(ctx: &Context, label: &str, job: &Job) {
    (job.caveats().iter()).for_each(|it| ctx.warn(format!("{label}: {it}")));
}
