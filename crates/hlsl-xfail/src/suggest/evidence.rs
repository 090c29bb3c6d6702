//! What the runs show of one test, and the changes that follow from it.

use std::collections::{BTreeMap, BTreeSet};

use super::cover::cover;
use super::{Change, Obstacle, ObstacleKind, Status, Suggestion, narrow};
use crate::condition::Expr;
use crate::machine::Class;
use crate::{Directive, Machine, Test};

/// One result of the test.
#[derive(Clone, Copy)]
pub(super) struct Sample<'a> {
    pub(super) machine: &'a Machine,
    pub(super) class: Option<usize>,
    pub(super) status: Status,
}

impl Sample<'_> {
    fn passed(&self) -> bool {
        matches!(self.status, Status::Pass | Status::XPass)
    }

    fn failed(&self) -> bool {
        matches!(self.status, Status::Fail | Status::XFail)
    }

    fn is_ambiguous(&self) -> bool {
        matches!(self.status, Status::PassOrXFail | Status::FailOrXPass)
    }
}

pub(super) struct Evidence<'a> {
    test: &'a Test,
    classes: &'a [Class],
    samples: Vec<Sample<'a>>,
    obstacles: BTreeMap<ObstacleKind, BTreeSet<&'a str>>,
}

impl<'a> Evidence<'a> {
    pub(super) fn new(test: &'a Test, classes: &'a [Class], mut samples: Vec<Sample<'a>>) -> Self {
        let fails = test.script().fails();
        for sample in samples.iter_mut().filter(|sample| sample.is_ambiguous()) {
            sample.status = match (sample.status, sample.machine.decide(&fails)) {
                (Status::PassOrXFail, Some(true)) => Status::XFail,
                (Status::PassOrXFail, Some(false)) => Status::Pass,
                (_, Some(true)) => Status::XPass,
                (_, Some(false)) => Status::Fail,
                (status, None) => status,
            };
        }
        let obstacles = BTreeMap::new();
        Self {
            test,
            classes,
            samples,
            obstacles,
        }
    }

    /// `None` when there is nothing to say about the test.
    pub(super) fn suggestion(mut self) -> Option<Suggestion> {
        self.note_unusable();
        let mut changes = Vec::new();
        if !self.test.script().problems.is_empty() {
            let red = self.machines(|s| matches!(s.status, Status::Fail | Status::XPass));
            self.note(ObstacleKind::Unreadable, red);
        } else if !self.obstacles.contains_key(&ObstacleKind::Flaky) {
            let test = self.test;
            changes.extend(
                test.script()
                    .xfails()
                    .filter_map(|xfail| self.narrowing(xfail)),
            );
            changes.extend(self.addition());
        }
        if changes.is_empty() && self.obstacles.is_empty() {
            return None;
        }
        let unseen = self
            .classes_without(|_| true)
            .filter(|class| class.is_in_ci);
        let obstacles = self.obstacles.iter().map(|(&kind, labels)| Obstacle {
            kind,
            machines: labels.iter().map(|&label| label.into()).collect(),
        });
        Some(Suggestion {
            test: self.test.name().into(),
            file: self.test.path().into(),
            changes,
            obstacles: obstacles.collect(),
            no_evidence: unseen.map(|class| class.machine.label().into()).collect(),
        })
    }

    fn note(&mut self, kind: ObstacleKind, machines: Vec<&'a Machine>) {
        for machine in machines {
            self.obstacles
                .entry(kind)
                .or_default()
                .insert(machine.label());
        }
    }

    fn machines(&self, wanted: impl Fn(&Sample<'a>) -> bool) -> Vec<&'a Machine> {
        let mut machines: Vec<&Machine> = Vec::new();
        for sample in self.samples.iter().filter(|sample| wanted(sample)) {
            if !machines.iter().any(|seen| seen.is_alike(sample.machine)) {
                machines.push(sample.machine);
            }
        }
        machines
    }

    fn note_unusable(&mut self) {
        let kinds = [
            (Status::FlakyPass, ObstacleKind::Flaky),
            (Status::Timeout, ObstacleKind::Timeout),
            (Status::Unresolved, ObstacleKind::Unresolved),
            (Status::FailOrXPass, ObstacleKind::Ambiguous),
        ];
        for (status, kind) in kinds {
            self.note(kind, self.machines(|sample| sample.status == status));
        }
        let mut flaky = self.machines(Sample::failed);
        let passed = || self.samples.iter().filter(|sample| sample.passed());
        flaky.retain(|failed| passed().any(|sample| sample.machine.is_same_as(failed)));
        self.note(ObstacleKind::Flaky, flaky);
    }

    /// The classes where the test may run, and where no `relevant` machine
    /// is known to have passed or failed it.
    fn classes_without(
        &self,
        relevant: impl Fn(&Machine) -> bool,
    ) -> impl Iterator<Item = &'a Class> {
        let known = self
            .samples
            .iter()
            .filter(|s| (s.passed() || s.failed()) && relevant(s.machine));
        let seen: BTreeSet<usize> = known.filter_map(|sample| sample.class).collect();
        let runs = self.test.runs();
        let unseen = self
            .classes
            .iter()
            .enumerate()
            .filter(move |(i, _)| !seen.contains(i));
        unseen
            .map(|(_, class)| class)
            .filter(move |class| class.machine.may_meet(&runs))
    }

    fn addition(&mut self) -> Option<Change> {
        let (fails, runs) = (self.test.script().fails(), self.test.runs());
        // The file may have been put right since the run.
        let is_new = |m: &Machine| m.decide(&fails) != Some(true) && m.may_meet(&runs);
        let failed = self.machines(|s| s.status == Status::Fail && is_new(s.machine));
        if failed.is_empty() {
            return None;
        }
        let mut avoided = self.machines(|s| s.passed() || s.is_ambiguous());
        avoided.extend(self.classes_without(|_| true).map(|class| &class.machine));
        let (condition, left_out) = cover(&failed, &avoided);
        self.note(ObstacleKind::Indistinguishable, left_out);
        condition.map(|expr| Change::Add {
            condition: item_text(&expr),
        })
    }

    fn narrowing(&mut self, xfail: &Directive) -> Option<Change> {
        let surprised = self.passed_despite(&xfail.expr());
        if surprised.is_empty() {
            return None;
        }
        if self.test.script().is_in_section(xfail) {
            self.note(ObstacleKind::InsideSection, surprised);
            return None;
        }
        let mut items = Vec::new();
        let mut is_changed = false;
        for item in xfail.conditions() {
            // Alternatives that the runs do not touch stay as they are.
            let narrowed = Expr::any(
                item.expr
                    .alternatives()
                    .iter()
                    .map(|part| self.narrowed(part)),
            );
            is_changed |= narrowed != item.expr;
            if narrowed == item.expr {
                items.push(item.to_string());
            } else if narrowed != Expr::FALSE {
                items.push(item_text(&narrowed));
            }
        }
        let (line, from) = (xfail.line(), xfail.text.clone());
        is_changed.then(|| match items.join(", ") {
            to if to.is_empty() => Change::Remove { line, from },
            to => Change::Narrow { line, from, to },
        })
    }

    fn passed_despite(&self, expr: &Expr) -> Vec<&'a Machine> {
        self.machines(|sample| sample.status == Status::XPass && sample.machine.may_meet(expr))
    }

    fn narrowed(&mut self, expr: &Expr) -> Expr {
        // A pass on some unknown machine may be due to another line.
        let is_placed = |it: &Machine| it.class_in(self.classes).is_some();
        let (passed, unsure): (Vec<_>, _) = (self.passed_despite(expr).into_iter())
            .partition(|it| it.decide(expr) == Some(true) || is_placed(it));
        self.note(ObstacleKind::Indistinguishable, unsure);
        if passed.is_empty() {
            return expr.clone();
        }
        let mut kept = self.machines(|sample| sample.failed() || sample.is_ambiguous());
        kept.extend(
            self.classes_without(|m| m.may_meet(expr))
                .map(|class| &class.machine),
        );
        kept.retain(|machine| machine.may_meet(expr));
        let (excluded, left_out) = cover(&passed, &kept);
        self.note(ObstacleKind::Indistinguishable, left_out);
        excluded.map_or_else(|| expr.clone(), |excluded| narrow::without(expr, &excluded))
    }
}

fn item_text(expr: &Expr) -> String {
    if *expr == Expr::TRUE {
        "*".into()
    } else {
        expr.to_string()
    }
}
