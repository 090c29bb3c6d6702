//! What people read at the end of `hd test` and `hd lit`.

use hlsl_engine::{TestOutcome, Verdict};
use hlsl_triage::{ChangeKind, Diff, Report, Run, RunState, Status};

use super::summary::{self, Limits};
use super::{changes, wording};
use crate::Context;
use crate::events::Verbosity;
use crate::output::{BAD, BOLD, DIM, GOOD, WARN, counted, shell_words};

/// How many lines the summary's lists may take. With the steps before them, a run
/// that passes then fits one screen, and any other two.
const LINES_AFTER_A_PASS: usize = 8;
const LINES_AFTER_A_FAILURE: usize = 38;

/// Of a lone failing test's output.
const OUTPUT_LINES: usize = 100;

pub struct Digest<'a> {
    ctx: &'a Context,
    outcome: &'a TestOutcome,
    diff: Option<&'a Diff<'a>>,
    has_baseline: bool,
    /// The red tests that no baseline excuses.
    unexcused: Report,
}

impl<'a> Digest<'a> {
    pub fn of(
        ctx: &'a Context,
        outcome: &'a TestOutcome,
        diff: Option<&'a Diff>,
        has_baseline: bool,
    ) -> Self {
        let unexcused = match diff.filter(|_| has_baseline) {
            Some(diff) => {
                let changes = diff.regressed().chain(diff.new_failures());
                changes.filter_map(|it| it.after().cloned()).collect()
            }
            None => outcome.report.failures().cloned().collect(),
        };
        Self {
            ctx,
            outcome,
            diff,
            has_baseline,
            unexcused,
        }
    }

    pub fn text(&self) -> String {
        let room = match self.outcome.verdict {
            Verdict::Passed => LINES_AFTER_A_PASS,
            _ => LINES_AFTER_A_FAILURE,
        };
        let mut lists = Limits::ladder().map(|limits| self.lists(limits));
        let lists = lists.find(|it| it.lines().count() <= room);
        let output = match self.unexcused.tests() {
            [only] if self.ctx.verbosity == Verbosity::Quiet && only.failure().is_some() => {
                wording::evidence(only, OUTPUT_LINES)
            }
            _ => String::new(),
        };
        format!(
            "\n{output}{}{}",
            lists.unwrap_or_default(),
            self.closing_lines()
        )
    }

    /// For a pull request. It has a baseline.
    pub fn markdown(&self) -> String {
        let (outcome, none) = (self.outcome, Default::default());
        let base = &outcome.earlier_setup();
        let own = outcome.run.as_ref().map_or(&none, Run::setup);
        let tables = self
            .diff
            .map(|it| it.to_markdown(base, own, &outcome.reruns.flaky));
        format!(
            "### {}\n\n{}",
            anstream::adapter::strip_str(&self.verdict()),
            self.ctx.out.shorten(tables.unwrap_or_default())
        )
    }

    fn lists(&self, limits: Limits) -> String {
        let (outcome, most) = (self.outcome, limits.tests_per_list);
        // Too many to name, they are told apart by their causes.
        let is_grouped = !self.has_baseline || self.unexcused.tests().len() > most;
        let mut text = match (self.has_baseline, is_grouped) {
            (false, _) => summary::failures(&outcome.report, limits),
            (true, true) => summary::failures(&self.unexcused, limits),
            (true, false) => String::new(),
        };
        if let Some((before, diff)) = outcome.earlier.as_ref().zip(self.diff) {
            let sections = changes::sections(diff, |kind| match kind {
                ChangeKind::Regressed if self.has_baseline && is_grouped => 0,
                ChangeKind::Added if !is_grouped => most.max(diff.new_failures().count()),
                ChangeKind::Removed if self.has_baseline => most,
                ChangeKind::Added | ChangeKind::Removed => 0,
                _ => most,
            });
            let has_news = !sections.is_empty() || diff.regressed().next().is_some();
            text += &sections;
            for (title, tests) in [
                (
                    "Flaky, and excused: the base fails too",
                    &outcome.reruns.flaky,
                ),
                (
                    "Passed the second time, but the base never failed",
                    &outcome.reruns.unsteady,
                ),
            ] {
                if !tests.is_empty() {
                    let names = summary::names(&Vec::from_iter(tests), "  ", most);
                    text += &format!("{WARN}{title}{WARN:#} ({})\n{names}\n", tests.len());
                }
            }
            // A base differs by its commits, which have been named, and by its paths.
            if has_news && most > 1 && outcome.base.is_empty() {
                let setup = outcome.run.as_ref().map(Run::setup);
                let differences = changes::setup_differences(before.setup(), setup);
                text += &self
                    .ctx
                    .out
                    .shorten(changes::setup_section(&differences, most));
            }
        }
        text
    }

    fn closing_lines(&self) -> String {
        let (run, mut text) = (self.outcome.run.as_ref(), String::new());
        if let (Some(id), Some(test)) = (run.map(Run::id), self.unexcused.tests().first()) {
            let next = match self.unexcused.tests().len() {
                1 => format!(
                    "`hd show {}` has its commands",
                    shell_words([test.suite(), test.name()])
                ),
                _ => format!("`hd show {id}` lists every failure; `hd show TEST` has one's output"),
            };
            text += &format!("{DIM}{next}.{DIM:#}\n");
        }
        let title = run.map_or("Not recorded".into(), |run| match run.state() {
            RunState::Complete => format!("Run {}", run.id()),
            state => format!("Run {} ({WARN}{state}{WARN:#})", run.id()),
        });
        let counts = wording::counts(&self.outcome.report.counts());
        text += &format!("{BOLD}{title}:{BOLD:#} {counts}\n");
        if let Some((earlier, diff)) = self.outcome.earlier.as_ref().zip(self.diff) {
            let since = if self.has_baseline {
                "Against"
            } else {
                "Since"
            };
            text += &format!(
                "{BOLD}{since} {}:{BOLD:#} {}\n",
                earlier.label,
                changes::tally(diff)
            );
        }
        text + &self.verdict()
    }

    fn verdict(&self) -> String {
        let red = counted(self.unexcused.tests().len(), "red test");
        match (&self.outcome.verdict, self.has_baseline) {
            (Verdict::Passed, true)
                if !self.outcome.report.counts().contains_key(&Status::Pass) =>
            {
                format!("{GOOD}Passed:{GOOD:#} nothing regressed, {WARN}but no test passes{WARN:#}")
            }
            (Verdict::Passed, true) => format!("{GOOD}Passed:{GOOD:#} nothing regressed"),
            (Verdict::Passed, false) => format!("{GOOD}Passed{GOOD:#}"),
            (Verdict::Inconclusive(_), _) => format!("{BAD}No verdict{BAD:#}"),
            (Verdict::NewFailures(_), _) => {
                format!("{BAD}Failed:{BAD:#} {red} that the baseline does not have")
            }
            (_, true) => format!("{BAD}Failed:{BAD:#} {red} that the baseline does not excuse"),
            (_, false) => format!("{BAD}Failed:{BAD:#} {red}"),
        }
    }
}
