//! Finds conditions that do not say what their authors meant.

mod finding;

use std::collections::BTreeSet;

use camino::Utf8Path;

pub use finding::{Finding, FindingKind, Severity};

use crate::condition::{Expr, Fault, is_possible};
use crate::features::Rules;
use crate::suite::Names;
use crate::{Condition, Directive, Keyword, Suite, Test};

impl Suite {
    /// Checks every test. The findings are sorted by file and line.
    pub fn check(&self) -> Vec<Finding> {
        let mut findings = BTreeSet::new();
        let mut switches_seen = BTreeSet::new();
        for test in self.tests() {
            let mut checker = Checker {
                names: &self.names,
                findings: &mut findings,
                file: test.path(),
            };
            checker.syntax(test);
            checker.colons(test);
            checker.conditions(test);
            for switch in &test.config.switches {
                if switches_seen.insert((&switch.file, switch.line)) {
                    checker.file = &switch.file;
                    // Python that is only read, not run, proves nothing.
                    checker.names(switch.line, &switch.expr, Severity::Warning);
                }
            }
        }
        findings.into_iter().collect()
    }

    /// What [`check`](Self::check) would say of each name in `condition` that it does not know.
    pub fn unknown_names(&self, condition: &Condition) -> Vec<String> {
        let unknown = condition.expr.names().filter(|it| !self.names.knows(it));
        unknown.map(|it| unknown_name(&self.names, it)).collect()
    }
}

fn unknown_name(names: &Names, name: &str) -> String {
    let nearest = names
        .nearest(name)
        .map(|it| format!("; the nearest is `{it}`"));
    format!(
        "nothing is known to define `{name}`{}",
        nearest.unwrap_or_default()
    )
}

fn is_impossible(expr: &Expr, rules: Rules) -> bool {
    is_possible(expr, rules) == Some(false)
}

fn error_if(is_certain: bool) -> Severity {
    if is_certain {
        Severity::Error
    } else {
        Severity::Warning
    }
}

struct Checker<'a> {
    names: &'a Names,
    findings: &'a mut BTreeSet<Finding>,
    file: &'a Utf8Path,
}

impl Checker<'_> {
    fn report(&mut self, line: usize, severity: Severity, kind: FindingKind, message: String) {
        let file = self.file.into();
        self.findings.insert(Finding {
            file,
            line,
            severity,
            kind,
            message,
        });
    }

    fn warn(&mut self, line: usize, kind: FindingKind, message: String) {
        self.report(line, Severity::Warning, kind, message);
    }

    fn syntax(&mut self, test: &Test) {
        let is_read =
            !test.config.is_unsure && !is_impossible(&test.turned_off().negated(), Rules::Certain);
        for problem in &test.script().problems {
            match &problem.fault {
                Fault::Syntax(cause) => {
                    // Without any keyword of lit's, it may be no test at all.
                    let is_test = is_read || !test.script().directives().is_empty();
                    let message = format!("lit rejects this: {cause}");
                    self.report(
                        problem.line,
                        error_if(is_test),
                        FindingKind::Rejected,
                        message,
                    );
                }
                Fault::Limit(cause) => {
                    self.warn(
                        problem.line,
                        FindingKind::Unchecked,
                        format!("not checked: {cause}"),
                    );
                }
            }
        }
    }

    fn colons(&mut self, test: &Test) {
        let script = test.script();
        for index in 0..script.lines.len() {
            let Some(line) = script.colonless(index) else {
                continue;
            };
            let expr = &line.condition.expr;
            let known = expr.names().filter(|name| self.names.knows(name)).count();
            let all_known = known == expr.names().count();
            let has_operator = line.condition.as_str().contains(['&', '|']);
            if !(all_known || line.is_punctuated || (known > 0 && has_operator)) {
                continue;
            }
            // A sentence can wrap so that a line reads `UNSUPPORTED Metal`.
            let above = index
                .checked_sub(1)
                .filter(|&i| script.colonless(i).is_none());
            let may_be_prose = above.and_then(|i| script.prose(i)).is_some_and(|above| {
                above.ends_with(|c: char| c.is_alphabetic() || c == ',') && !above.contains("://")
            });
            let severity = error_if(all_known && !may_be_prose);
            let message = format!(
                "lit ignores this line: write `{}: {}`",
                line.keyword, line.condition
            );
            self.report(index + 1, severity, FindingKind::MissingColon, message);
        }
    }

    fn conditions(&mut self, test: &Test) {
        let mut live = Vec::new();
        let mut required = Some(Expr::TRUE);
        for directive in test.script().directives() {
            let (line, expr) = (directive.line(), directive.expr());
            self.names(line, &expr, Severity::Error);
            let mut can_hold = directive.is_whole && !directive.conditions().is_empty();
            for condition in directive.conditions() {
                can_hold &= self.can_hold(line, &condition.expr);
            }
            match directive.keyword() {
                Keyword::Xfail => {
                    if directive.issues().is_empty() && !directive.conditions().is_empty() {
                        self.warn(
                            line,
                            FindingKind::NoIssue,
                            "this XFAIL cites no issue".into(),
                        );
                    }
                    live.extend(can_hold.then_some(directive));
                }
                Keyword::Requires if can_hold => {
                    let all = required.take().map(|earlier| earlier.and(&expr));
                    // One item on its own has been judged already.
                    let is_judged = |all: &Expr| *all == expr && directive.conditions().len() == 1;
                    required = all.filter(|all| is_judged(all) || self.can_hold(line, all));
                }
                _ => {}
            }
        }
        self.needless(test, live);
    }

    fn names(&mut self, line: usize, expr: &Expr, if_joined: Severity) {
        for atom in expr.atoms() {
            match atom {
                Expr::Name(name) if !self.names.knows(name) => {
                    if let Some(meant) = self.names.as_joined(name) {
                        let message = format!("`{name}` is no feature; it reads like `{meant}`");
                        self.report(line, if_joined, FindingKind::JoinedNames, message);
                        continue;
                    }
                    let message = unknown_name(self.names, name);
                    self.warn(line, FindingKind::UnknownName, message);
                }
                Expr::Pattern(pattern) if pattern.matches("true").is_none() => {
                    let message =
                        format!("not checked: only Python can read {:?}", pattern.as_str());
                    self.warn(line, FindingKind::Unchecked, message);
                }
                _ => {}
            }
        }
    }

    /// Reports what cannot hold, and says whether some of `expr` still may.
    fn can_hold(&mut self, line: usize, expr: &Expr) -> bool {
        let kind = FindingKind::NeverHolds;
        let usually = is_possible(expr, Rules::Usual);
        if usually != Some(true) && is_impossible(expr, Rules::Certain) {
            self.report(
                line,
                Severity::Error,
                kind,
                format!("`{expr}` can never hold"),
            );
            return false;
        }
        if usually.is_none() {
            let message = "not checked: the condition is too large to decide".into();
            self.warn(line, FindingKind::Unchecked, message);
        } else if usually == Some(false) || expr.alternatives().len() > 1 {
            for part in expr
                .alternatives()
                .iter()
                .filter(|p| is_impossible(p, Rules::Usual))
            {
                self.warn(
                    line,
                    kind,
                    format!("`{part}` holds on no known kind of machine"),
                );
            }
        }
        usually == Some(true)
    }

    /// Finds the `XFAIL` lines whose removal would change nothing.
    fn needless(&mut self, test: &Test, mut lines: Vec<&Directive>) {
        let runs = test.runs();
        lines.retain(|line| {
            let is_hidden = is_impossible(&line.expr().and(&runs), Rules::Usual);
            if is_hidden {
                let message = "the test is unsupported wherever this XFAIL holds".into();
                self.warn(line.line(), FindingKind::Hidden, message);
            }
            !is_hidden
        });
        // From the last, so that of two equal lines the first is not reported.
        for index in (0..lines.len()).rev() {
            let line = lines.remove(index);
            let own = line.expr();
            let covers = |other: Expr| is_impossible(&own.and(&other.negated()), Rules::Usual);
            if lines.is_empty() || !covers(Expr::any(lines.iter().map(|other| other.expr()))) {
                lines.insert(index, line);
                continue;
            }
            let message = match lines.iter().find(|other| covers(other.expr())) {
                Some(other) => format!("the XFAIL on line {} covers this one", other.line()),
                None => "the other XFAIL lines together cover this one".into(),
            };
            self.warn(line.line(), FindingKind::Covered, message);
        }
    }
}
