//! Adding and removing `XFAIL` lines.

mod plan;
mod splice;

use camino::Utf8PathBuf;
use serde::Serialize;

pub use plan::{Edit, Plan};

use crate::condition::Fault;
use crate::{Citation, Condition, Directive, Error, Issue, Result, Script, Suite, Test};

/// What [`Suite::remove`] would do.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Removal {
    /// The edits.
    pub plan: Plan,
    /// How many lines they remove.
    pub removed: usize,
    /// The lines that cite the issue and stay.
    pub kept: Vec<KeptLine>,
}

/// An `XFAIL` line that is left for a person to edit.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct KeptLine {
    /// The test's path.
    pub file: Utf8PathBuf,
    /// From 1, before any edit.
    pub line: usize,
    /// Why it stays.
    pub reason: KeptReason,
}

/// Why a line is not removed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum KeptReason {
    /// It cites these issues too.
    OtherIssues(Vec<Issue>),
    /// It is part of a file that `split-file` writes.
    InsideSection,
}

impl Suite {
    /// Plans an `XFAIL` line in every test that lacks this very one.
    ///
    /// Refuses a condition that [`check`](Self::check) would call an error,
    /// and a test that lit rejects.
    pub fn add(&self, when: &Condition, citation: &Citation) -> Result<Plan> {
        for item in crate::condition::items(when.as_str()) {
            if Condition::parse(item)?.can_hold() == Some(false) {
                return Err(Error::NeverHolds {
                    condition: item.into(),
                });
            }
        }
        for name in when.expr.names() {
            if let Some(meant) = self.names.as_joined(name) {
                return Err(Error::JoinedNames {
                    name: name.into(),
                    meant,
                });
            }
        }
        let mut plan = Plan::default();
        for test in self.tests() {
            let script = test.script();
            let is_same =
                |x: &Directive| x.expr() == when.expr && x.issues().contains(citation.issue());
            if !script.xfails().any(is_same) {
                plan.push(
                    test,
                    with_xfail(test, script, when.as_str(), Some(citation))?,
                );
            }
        }
        Ok(plan)
    }

    /// Plans to remove the `XFAIL` lines that cite `issue`, with their comments.
    pub fn remove(&self, issue: &Issue) -> Removal {
        let mut removal = Removal::default();
        for test in self.tests() {
            let script = test.script();
            let mut doomed = Vec::new();
            for xfail in script.xfails().filter(|x| x.issues().contains(issue)) {
                let others: Vec<Issue> = xfail
                    .issues()
                    .iter()
                    .filter(|&i| i != issue)
                    .cloned()
                    .collect();
                let reason = if !others.is_empty() {
                    KeptReason::OtherIssues(others)
                } else if script.is_in_section(xfail) {
                    KeptReason::InsideSection
                } else {
                    doomed.push(xfail);
                    continue;
                };
                let (file, line) = (test.path().into(), xfail.line());
                removal.kept.push(KeptLine { file, line, reason });
            }
            if !doomed.is_empty() {
                removal.removed += doomed.len();
                removal
                    .plan
                    .push(test, script.spliced(script.removal(&doomed)));
            }
        }
        removal
    }
}

/// Adds a line to `script`, which is `test`'s or an edit of it.
pub(crate) fn with_xfail(
    test: &Test,
    script: &Script,
    condition: &str,
    citation: Option<&Citation>,
) -> Result<Vec<u8>> {
    check_editable(test, script)?;
    let edited = Script::parse(script.with_xfail(condition, citation));
    // The new line may take the file past a limit, where it could not be removed.
    check_editable(test, &edited)?;
    Ok(edited.bytes)
}

fn check_editable(test: &Test, script: &Script) -> Result<()> {
    let Some(problem) = script.problems.first() else {
        return Ok(());
    };
    let (Fault::Syntax(cause) | Fault::Limit(cause)) = &problem.fault;
    Err(Error::Uneditable {
        path: test.path().into(),
        line: problem.line,
        cause: cause.clone(),
    })
}
