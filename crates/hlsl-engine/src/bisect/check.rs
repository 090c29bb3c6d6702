//! A bisection's check, and what it says of one commit.

use camino::Utf8Path;
use hlsl_build::Cause;
use hlsl_resolve::{Key, Provider, Resolver, Source};
use hlsl_triage::Report;
use hlsl_worktree::{Kind, Worktree};

use super::request::{BisectCheck, BisectRequest};
use crate::build::{Need, Skip};
use crate::context::Context;
use crate::executor::Executor;
use crate::project::Project;
use crate::testing::{Selected, suites};
use crate::verdict::{Verdict, verdict};
use crate::{Error, Result, Tests, check};

/// The check, on the user's own checkouts or on the scratch ones. An unfinished
/// bisection is known again by this type's `Debug` form, so its names must stay.
#[derive(Clone, Debug)]
pub(super) struct Check {
    what: What,
    words: Vec<String>,
    lit_args: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum What {
    Suites,
    OffloadPaths,
    /// Tests of LLVM or DXC, whose paths are absolute.
    OwnPaths,
    Build,
}

pub(super) enum CheckOutcome {
    Built,
    NotBuilt,
    Tested(Report),
    /// The commit cannot be judged: why in a few words, and the error behind that.
    /// At either end this stops the search.
    Untestable(String, Error),
}

impl Check {
    /// Resolves and checks it as the same request would be here. Also gives the
    /// worktree whose history is searched.
    pub(super) fn resolve(
        ctx: &Context,
        request: &BisectRequest,
    ) -> Result<(Self, Project, Worktree)> {
        let (kind, profile) = (request.kind, request.target.profile.as_deref());
        let (resolver, target) = check::target(ctx, &request.target)?;
        let subject = subject(&resolver, &target, kind)?;
        // Named, so that a DXC which is not built does not give way.
        let mut choices = request.target.choices.clone();
        if kind == Kind::Dxc && subject != target {
            choices.insert(Key::Dxc, subject.path().to_string());
        }
        let resolver = resolver.with_flags(choices);
        let read = |worktree, tests| check::read_tests(ctx, (&resolver, worktree), profile, tests);
        let (what, words, project, selected) = match request.check.clone() {
            BisectCheck::Build(targets) => {
                check::targets(ctx, &targets)?;
                // Nothing is compiled against DXC, nor DXC against anything.
                let apart = kind == Kind::Dxc || target.kind() == Kind::Dxc;
                let built = if apart { &subject } else { &target };
                let project = Project::to_build(ctx, &resolver, built, profile)?;
                (What::Build, targets, project, None)
            }
            BisectCheck::Test(words) => {
                let (project, selected) = read(&target, &Tests::Words(words.clone()))?;
                (What::Suites, words, project, Some(selected))
            }
            BisectCheck::Lit(paths) => {
                let tests = Tests::Paths(paths.clone());
                let found = read(&target, &tests)
                    .or_else(|error| read(&subject, &tests).map_err(|_| error));
                let (project, selected) = found?;
                let (what, paths) = match &selected {
                    Selected::Paths(own) => (
                        What::OwnPaths,
                        own.iter().cloned().map(String::from).collect(),
                    ),
                    Selected::Offload(..) => (What::OffloadPaths, paths),
                };
                (what, paths, project, Some(selected))
            }
        };
        project.main.configuration(ctx)?;
        // A search of LLVM refuses any outside prefix, later and with its own reason.
        if kind != Kind::Llvm {
            check::outside_prefix(&project)?;
        }
        if let Some(selected) = &selected {
            check::lit(ctx, selected, &request.lit_args, None)?;
            // Other commits of the suite may have a test that this checkout lacks.
            let has_other_tests = kind == Kind::Offload && request.bad.is_some();
            match check::selection(ctx, &project, selected) {
                Err(error) if has_other_tests && error.is_bad_selector() => {}
                checked => checked?,
            }
        }
        // A DXC's tests resolve through an offload worktree, whose pins then count.
        let sources = project.jobs().map(|job| &job.worktree);
        let used = (sources.chain(&project.offload).chain(&project.golden))
            .find(|source| source.kind() == kind)
            .cloned();
        let lit_args = request.lit_args.clone();
        let check = Self {
            what,
            words,
            lit_args,
        };
        Ok((check, project, used.unwrap_or(subject)))
    }

    pub(super) fn needs_dxc(&self) -> bool {
        match self.what {
            What::Build => Need::of_dxc(&self.words) != Need::Nothing,
            what => what != What::OwnPaths,
        }
    }

    /// The same check with each path that starts at the current directory
    /// passed through `moved`, which knows the paths that have a scratch copy.
    pub(super) fn with_paths(
        &self,
        ctx: &Context,
        moved: impl Fn(&Utf8Path) -> Option<String>,
    ) -> Self {
        let word = |word: &String| {
            let path = hlsl_fs::resolve_path(&ctx.cwd.join(word));
            let is_path = path.exists()
                && self.what != What::Build
                && !word.is_empty()
                && !suites::is_usual(word);
            moved(&path).filter(|_| is_path).unwrap_or(word.clone())
        };
        Self {
            words: self.words.iter().map(word).collect(),
            ..self.clone()
        }
    }

    /// An error is one that says nothing about the commit, such as a full disk.
    pub(super) fn make(&self, executor: &Executor, project: &Project) -> Result<CheckOutcome> {
        let error = match self.attempt(executor, project) {
            Err(error) => error,
            outcome => return outcome,
        };
        let cause = match &error {
            Error::Build(hlsl_build::Error::NothingInstalled { .. }) => Some(Cause::Build),
            Error::Build(error) => error.cause(),
            _ => None,
        };
        let untestable = |error: Error| Ok(CheckOutcome::Untestable(error.to_string(), error));
        match (cause, error) {
            (Some(Cause::Configure | Cause::Build), _) if self.what == What::Build => {
                Ok(CheckOutcome::NotBuilt)
            }
            (Some(Cause::Configure | Cause::Build), error) => {
                Ok(CheckOutcome::Untestable("it does not build".into(), error))
            }
            (Some(Cause::UnknownTarget), _) => untestable(Error::NoSuchTarget),
            (_, error) if error.is_bad_selector() || error.is_bad_template() => untestable(error),
            (_, error @ (Error::NoSuchSuite { .. } | Error::CutShort)) => untestable(error),
            (_, error @ Error::NothingExecuted(_)) => untestable(error),
            (_, error @ (Error::LitFailed | Error::UnreadableReport(_))) => untestable(error),
            (_, error) => Err(error),
        }
    }

    fn attempt(&self, executor: &Executor, project: &Project) -> Result<CheckOutcome> {
        let (ctx, words) = (executor.ctx, &self.words);
        let selected = match self.what {
            What::Build => {
                executor.build(project, Need::of_dxc(words), Skip::Never, || {
                    Ok(words.clone())
                })?;
                return Ok(CheckOutcome::Built);
            }
            What::Suites => Selected::of_words(ctx, project, words)?,
            What::OffloadPaths => Selected::of_suites(ctx, project, Vec::new(), words)?,
            What::OwnPaths => match words.iter().find(|path| !Utf8Path::new(path).exists()) {
                Some(path) => return Err(Error::NoSuchPath(path.clone())),
                None => Selected::Paths(words.iter().map(Into::into).collect()),
            },
        };
        let (options, driver) = check::lit(ctx, &selected, &self.lit_args, None)?;
        check::selection(ctx, project, &selected)?;
        let probe = driver.start_probe(executor);
        let built = executor.build_tests(project, &selected, &options, Need::UpToDate)?;
        let lit = driver.run_lit(executor, &built, probe, &mut None, None)?;
        match verdict(&lit.report, lit.state, lit.fault, None) {
            Verdict::Inconclusive(why) => Err(*why),
            _ => Ok(CheckOutcome::Tested(lit.report)),
        }
    }
}

/// The worktree whose history is searched.
fn subject(resolver: &Resolver, target: &Worktree, kind: Kind) -> Result<Worktree> {
    if target.kind() == kind {
        return Ok(target.clone());
    }
    let found = resolver.dependency(target, kind)?;
    let chosen = found.filter(|it| it.source != Source::Prebuilt);
    match chosen.map(|it| it.value) {
        Some(Provider::Worktree(worktree)) => Ok(worktree),
        Some(other) => Err(Error::NoHistory(kind, other.to_string())),
        None => (resolver.nearby(target, kind)?.map(|it| it.value)).ok_or(Error::NoCheckout(kind)),
    }
}
