//! From the results of runs to changes of `XFAIL` lines.

mod cover;
mod evidence;
mod narrow;
mod observation;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use camino::Utf8PathBuf;
use serde::Serialize;

use evidence::{Evidence, Sample};
pub use observation::{Observation, Status};

use crate::machine::Class;
use crate::{Citation, Plan, Result, Script, Suite, Test};

/// What [`Suite::suggest`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Suggestions<'a> {
    /// The tests that need a change or a person, in the suite's order.
    pub tests: Vec<Suggestion>,
    /// CI's machines that none of the runs is known to be from.
    pub no_evidence: Vec<String>,
    /// Tests that were red in a run, and that the suite does not have.
    pub missing_tests: Vec<String>,
    #[serde(skip)]
    suite: &'a Suite,
}

/// What to do about one test.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// The test's name.
    pub test: String,
    /// The test's path.
    pub file: Utf8PathBuf,
    /// The changes to its `XFAIL` lines.
    pub changes: Vec<Change>,
    /// The results that those changes do not settle.
    pub obstacles: Vec<Obstacle>,
    /// CI's machines that may run it and gave no result. They keep their outcome.
    pub no_evidence: Vec<String>,
}

/// A change to an `XFAIL` line. Lines count from 1, before any change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "action", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names describe them")]
pub enum Change {
    /// A new line, for new failures.
    Add { condition: String },
    /// A line that holds in fewer places, for unexpected passes.
    Narrow {
        line: usize,
        from: String,
        to: String,
    },
    /// A line that nothing needs any more.
    Remove { line: usize, from: String },
}

/// Results that no change is proposed for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Obstacle {
    /// Why not.
    pub kind: ObstacleKind,
    /// The labels of the machines.
    pub machines: Vec<String>,
}

/// Why no change is proposed. It is displayed as a clause for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ObstacleKind {
    /// It passed and failed on one machine. The whole test gets no change.
    Flaky,
    /// It ran out of time.
    Timeout,
    /// lit could not run it.
    Unresolved,
    /// xunit and the conditions leave open whether it failed or passed.
    Ambiguous,
    /// No known feature tells the machine from one that must stay as it is.
    Indistinguishable,
    /// The line is part of a file that `split-file` writes.
    InsideSection,
    /// The file has a line that lit rejects, or is beyond a limit.
    Unreadable,
}

impl fmt::Display for ObstacleKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Flaky => "it is flaky: it both passed and failed",
            Self::Timeout => "it timed out, which XFAIL does not excuse",
            Self::Unresolved => "it was unresolved, which XFAIL does not excuse",
            Self::Ambiguous => "xunit does not say whether it failed or passed unexpectedly",
            Self::Indistinguishable => {
                "no known feature tells this machine from one with another result or none"
            }
            Self::InsideSection => "its XFAIL is inside a split-file section",
            Self::Unreadable => "its conditions cannot be read",
        })
    }
}

impl Suite {
    /// Proposes the changes that make `runs` as expected.
    ///
    /// Only `FAIL` and `XPASS` prompt a change, and only while the file still
    /// gives that result. The other results limit what it may be.
    pub fn suggest(&self, runs: &[Observation]) -> Suggestions<'_> {
        let machines: Vec<_> = runs.iter().map(|run| &run.machine).collect();
        let classes = Class::all(&machines);
        let mut seen = BTreeSet::new();
        let mut samples: BTreeMap<&str, Vec<Sample<'_>>> = BTreeMap::new();
        for Observation { machine, results } in runs {
            let class = machine.class_in(&classes);
            for &(ref name, status) in results.iter().filter(|r| r.1 != Status::NotRun) {
                seen.extend(class);
                samples.entry(name).or_default().push(Sample {
                    machine,
                    class,
                    status,
                });
            }
        }
        let tests = self.tests().iter().filter_map(|test| {
            Evidence::new(test, &classes, samples.remove(test.name())?).suggestion()
        });
        let tests = tests.collect();
        let is_green = |s: &Sample<'_>| {
            use Status::{FlakyPass, Pass, PassOrXFail, XFail};
            matches!(s.status, Pass | XFail | PassOrXFail | FlakyPass)
        };
        samples.retain(|_, samples| !samples.iter().all(is_green));
        let unseen = classes
            .iter()
            .enumerate()
            .filter(|(i, c)| c.is_in_ci && !seen.contains(i));
        Suggestions {
            tests,
            no_evidence: unseen.map(|(_, c)| c.machine.label().into()).collect(),
            missing_tests: samples.into_keys().map(String::from).collect(),
            suite: self,
        }
    }
}

impl Suggestions<'_> {
    /// Plans the changes of [`tests`](Self::tests), from which a caller may
    /// have dropped some. New lines get `citation` as their comment.
    pub fn plan(&self, citation: Option<&Citation>) -> Result<Plan> {
        let mut plan = Plan::default();
        for test in self.suite.tests() {
            if let Some(suggestion) = self.tests.iter().find(|s| s.file == test.path()) {
                plan.push(test, changed(test, &suggestion.changes, citation)?);
            }
        }
        Ok(plan)
    }
}

fn changed(test: &Test, changes: &[Change], citation: Option<&Citation>) -> Result<Vec<u8>> {
    let script = test.script();
    let (mut splices, mut doomed) = (Vec::new(), Vec::new());
    for xfail in script.xfails() {
        for change in changes {
            match change {
                Change::Narrow { line, to, .. } if *line == xfail.line() => {
                    splices.extend(script.rewrite(xfail, crate::Condition::parse(to)?.as_str()));
                }
                Change::Remove { line, .. } if *line == xfail.line() => doomed.push(xfail),
                _ => {}
            }
        }
    }
    splices.extend(script.removal(&doomed));
    let mut bytes = script.spliced(splices);
    for change in changes {
        if let Change::Add { condition } = change {
            let condition = crate::Condition::parse(condition)?;
            bytes =
                crate::edit::with_xfail(test, &Script::parse(bytes), condition.as_str(), citation)?;
        }
    }
    Ok(bytes)
}
