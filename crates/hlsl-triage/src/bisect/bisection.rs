//! The verdicts so far, and what follows from them.

use camino::Utf8Path;
use serde::{Deserialize, Serialize};

use super::graph::Graph;
use super::watched::Watched;
use super::{End, Finding, Next, Observation, Step, Trial, Verdict};

const FORMAT: u32 = 1;

/// A search for the first bad commit. It tries the bad end, then the good one,
/// then commits between them.
#[derive(Clone, Debug)]
pub struct Bisection {
    good: String,
    graph: Graph,
    progress: Progress,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Progress {
    question: String,
    trials: Vec<Trial>,
    watched: Watched,
}

impl Bisection {
    /// `history` holds each commit after `good` with its parents, children
    /// first, as `git rev-list --topo-order --parents GOOD..BAD` prints them.
    pub fn new<S: Into<String>>(
        good: &str,
        history: impl IntoIterator<Item = (S, impl IntoIterator<Item = S>)>,
    ) -> Self {
        let history = (history.into_iter())
            .map(|(id, parents)| (id.into(), parents.into_iter().map(S::into).collect()));
        Self {
            good: good.into(),
            graph: Graph::new(history.collect()),
            progress: Progress::default(),
        }
    }

    /// Takes over the verdicts saved in `file` if they answer the same
    /// `question`: any text that covers all that a verdict depends on, but for
    /// the two ends. Returns whether they did.
    pub fn resume(&mut self, file: &Utf8Path, question: &str) -> hlsl_fs::Result<bool> {
        let question = format!("{}..{} {question}", self.good, self.bad());
        let saved = hlsl_fs::read_state::<Progress>(file, FORMAT)?;
        let saved = saved.filter(|saved| saved.question == question);
        let resumed = saved.is_some();
        self.progress = saved.unwrap_or(Progress {
            question,
            ..Progress::default()
        });
        Ok(resumed)
    }

    /// Saves the verdicts for [`resume`](Self::resume).
    pub fn save(&self, file: &Utf8Path) -> hlsl_fs::Result<()> {
        hlsl_fs::write_state(file, FORMAT, &self.progress)
    }

    /// The commit to try now, or the answer.
    pub fn next(&self) -> Next {
        let trials = self.trials();
        let ends = [(End::Bad, Verdict::Bad), (End::Good, Verdict::Good)];
        for (trial, (end, expected)) in trials.iter().zip(ends) {
            if trial.verdict != expected {
                return Next::Done(Finding::WrongEnd(end, trial.clone()));
            }
        }
        let verdicts = trials.iter().map(|trial| (&*trial.commit, trial.verdict));
        let suspects = self.graph.suspects(verdicts);
        let (commit, end) = match trials.len() {
            0 => (self.bad(), Some(End::Bad)),
            1 => (&*self.good, Some(End::Good)),
            _ => match self.graph.choose(&suspects) {
                Some(at) => (&*self.graph.ids[at], None),
                None => return Next::Done(self.finding(&suspects)),
            },
        };
        let halvings = suspects.len().next_power_of_two().ilog2() as usize;
        Next::Try(Step {
            commit: commit.into(),
            end,
            number: trials.len() + 1,
            left: (halvings + ends.len().saturating_sub(trials.len())).saturating_sub(1),
            suspects: suspects.len(),
        })
    }

    /// Judges the commit that [`next`](Self::next) names. `None` when it names none.
    pub fn record(&mut self, observation: Observation<'_>) -> Option<&Trial> {
        let Next::Try(Step { commit, end, .. }) = self.next() else {
            return None;
        };
        let (verdict, reason) = match observation {
            Observation::Passed => (Verdict::Good, String::new()),
            Observation::Failed => (Verdict::Bad, String::new()),
            Observation::Tested(report) => self.progress.watched.judge(report, end),
            Observation::Untestable(reason) => (Verdict::Skipped, reason.into()),
        };
        self.progress.trials.push(Trial {
            commit,
            verdict,
            reason,
        });
        self.trials().last()
    }

    /// The commits tried so far, in order.
    pub fn trials(&self) -> &[Trial] {
        &self.progress.trials
    }

    /// The suite and name of each test that decides, once both ends are tried.
    pub fn deciding_tests(&self) -> impl Iterator<Item = (&str, &str)> {
        self.progress.watched.tests()
    }

    fn bad(&self) -> &str {
        self.graph.ids.first().unwrap_or(&self.good)
    }

    fn finding(&self, suspects: &[(usize, bool)]) -> Finding {
        let id = |&(at, _): &(usize, bool)| self.graph.ids[at].clone();
        match suspects {
            [only] => Finding::FirstBad(id(only)),
            _ => Finding::OneOf(suspects.iter().rev().map(id).collect()),
        }
    }
}
