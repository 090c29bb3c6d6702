//! The offload suite's `XFAIL` lines, joined to checkouts and runs.

mod machines;
mod scope;

use hlsl_xfail::{
    Citation, Condition, Edit, Finding, Issue, IssueGroup, KeptLine, ListFilter, Machine,
    Suggestion, Suite,
};

use self::machines::SuiteRun;
pub use self::scope::XfailScope;
use crate::context::Context;
use crate::executor::Executor;
use crate::{Engine, Error, Plan, Result};

/// The `XFAIL` lines of one machine, or of all.
#[derive(Debug)]
#[non_exhaustive]
pub struct XfailListing {
    /// What the machine is called.
    pub machine: Option<String>,
    /// The lines, by issue.
    pub groups: Vec<IssueGroup>,
}

/// Changes to tests. A preview has them too.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct XfailEdits {
    /// One for each file.
    pub edits: Vec<Edit>,
    /// The lines that were to go, and are left for a person.
    pub kept: Vec<KeptLine>,
}

/// What some runs call for.
#[derive(Debug)]
#[non_exhaustive]
pub struct XfailSuggestions {
    /// The tests that need a change, or a person.
    pub tests: Vec<Suggestion>,
    /// The machines that the runs were made on.
    pub machines: Vec<String>,
    /// CI's machines that none of the runs is known to be from.
    pub no_evidence: Vec<String>,
    /// Tests that were red in a run, and that the checkout lacks.
    pub missing_tests: Vec<String>,
    /// The changes, one for each file.
    pub edits: Vec<Edit>,
}

impl Engine {
    /// Finds mistakes in the tests' conditions. Gives how many tests there are, too.
    pub fn check_xfails(&self, scope: &XfailScope) -> Result<(Vec<Finding>, usize)> {
        let suite = scope.read(&Context::of(self))?;
        Ok((suite.check(), suite.tests().len()))
    }

    /// Lists the lines that cite `issue`, or all. With `on`, which is a run or a list of
    /// features, there is a listing for each of its machines.
    pub fn list_xfails(
        &self,
        scope: &XfailScope,
        issue: Option<&Issue>,
        on: Option<&str>,
    ) -> Result<Vec<XfailListing>> {
        let ctx = Context::of(self);
        let suite = scope.read(&ctx)?;
        let filter = issue
            .cloned()
            .into_iter()
            .fold(ListFilter::default(), ListFilter::issue);
        let Some(word) = on else {
            let (machine, groups) = (None, suite.list(&filter));
            return Ok(vec![XfailListing { machine, groups }]);
        };
        let listing = |machine: Machine| XfailListing {
            machine: Some(machine.label().into()),
            groups: suite.list(&filter.clone().on(machine)),
        };
        Ok(machines_named(&ctx, &suite, word)?
            .into_iter()
            .map(listing)
            .collect())
    }

    /// Adds a line to each test that lacks that very one.
    pub fn plan_add_xfail(
        &self,
        scope: &XfailScope,
        when: &Condition,
        citation: &Citation,
    ) -> Result<Plan<XfailEdits>> {
        let ctx = Context::of(self);
        let suite = scope.read(&ctx)?;
        let plan = suite.add(when, citation)?;
        suite
            .unknown_names(when)
            .into_iter()
            .for_each(|it| ctx.warn(it));
        Ok(Plan::new(ctx, move |executor| {
            let edits = apply(executor, &plan)?;
            Ok(XfailEdits {
                edits,
                kept: Vec::new(),
            })
        }))
    }

    /// Removes the lines that cite `issue` and no other.
    pub fn plan_remove_xfails(
        &self,
        scope: &XfailScope,
        issue: &Issue,
    ) -> Result<Plan<XfailEdits>> {
        let ctx = Context::of(self);
        let removal = scope.read(&ctx)?.remove(issue);
        if removal.removed == 0 && removal.kept.is_empty() {
            return Err(Error::NotCited(issue.to_string()));
        }
        Ok(Plan::new(ctx, move |executor| {
            let (edits, kept) = (apply(executor, &removal.plan)?, removal.kept.clone());
            Ok(XfailEdits { edits, kept })
        }))
    }

    /// Works out the changes that make `runs` as expected. A preview has the whole
    /// outcome, and running the plan writes them. New lines get `citation`.
    pub fn plan_suggest_xfails(
        &self,
        scope: &XfailScope,
        runs: &[String],
        citation: Option<&Citation>,
    ) -> Result<Plan<XfailSuggestions>> {
        let ctx = Context::of(self);
        let (suite, mut given) = (scope.read(&ctx)?, Vec::new());
        for word in runs {
            given.extend(SuiteRun::all_of(&ctx, word)?);
        }
        let mut machines = Vec::from_iter(given.iter().map(|it| it.machine.label().to_owned()));
        machines.sort();
        machines.dedup();
        let found = suite.suggest(&Vec::from_iter(
            given.into_iter().map(SuiteRun::observation),
        ));
        let plan = found.plan(citation)?;
        let (tests, no_evidence, missing_tests) =
            (found.tests, found.no_evidence, found.missing_tests);
        Ok(Plan::new(ctx, move |executor| {
            Ok(XfailSuggestions {
                edits: apply(executor, &plan)?,
                tests: tests.clone(),
                machines: machines.clone(),
                no_evidence: no_evidence.clone(),
                missing_tests: missing_tests.clone(),
            })
        }))
    }
}

/// One step, since either every file is written or none is.
fn apply(executor: &Executor, plan: &hlsl_xfail::Plan) -> Result<Vec<Edit>> {
    let reason = match plan.edits() {
        [] => return Ok(Vec::new()),
        [only] => format!("edit {}", only.path()),
        edits => format!("edit {} tests", edits.len()),
    };
    executor.step(reason, || Ok(plan.apply().map(drop)?))?;
    Ok(plan.edits().into())
}

/// A run's machines, else a suite's, else one with just the listed features.
fn machines_named(ctx: &Context, suite: &Suite, word: &str) -> Result<Vec<Machine>> {
    let not_a_run = match SuiteRun::all_of(ctx, word) {
        Ok(runs) => return Ok(runs.into_iter().map(|it| it.machine).collect()),
        Err(error @ (Error::NoSuchRun { .. } | Error::NoSuchReport(_))) => error,
        Err(error) => return Err(error),
    };
    if let Ok(machine) = Machine::from_suite(word) {
        return Ok(vec![machine]);
    }
    let directives = suite.tests().iter().flat_map(|it| it.script().directives());
    let conditions = directives
        .flat_map(|it| it.conditions())
        .map(Condition::as_str);
    let used = Vec::from_iter(conditions.flat_map(names_in));
    let features = Vec::from_iter(names_in(word));
    let unused = Vec::from_iter(features.iter().filter(|it| !used.contains(it)));
    // One word that nothing uses is more likely a mistyped run.
    if word.contains('!') || unused.len() == features.len() && features.len() < 2 {
        return Err(not_a_run);
    }
    for name in unused {
        if let Some(near) = hlsl_fs::near_misses(name, used.iter().copied()).first() {
            ctx.warn(format!(
                "no condition names `{name}`; did you mean `{near}`?"
            ));
        }
    }
    Ok(vec![Machine::exact(features.join(", "), features)])
}

fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', ',', '&', '|', '!', '(', ')'])
        .filter(|it| !it.is_empty())
}
