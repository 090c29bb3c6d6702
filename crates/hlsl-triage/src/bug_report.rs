//! One failure, as Markdown for an issue.

use crate::markdown::{block, span, table};
use crate::{Failure, Setup, TestResult};

/// Of each file. Together they stay within what a GitHub issue takes.
const MOST_LINES: usize = 120;
const MOST_BYTES: usize = 40_000;

impl TestResult {
    /// Its failure, versions, commits and device, then the `commands` that show it, and
    /// `files` by name and text. It names no directory or branch of the set-up. `None`
    /// if the test did not fail.
    pub fn bug_report(
        &self,
        setup: &Setup,
        commands: &str,
        files: &[(String, String)],
    ) -> Option<String> {
        let failure = self.failure()?;
        let (name, suite, stage) = (span(self.name()), span(self.suite()), failure.stage());
        let mut text = format!("### {name} fails in {suite}, at the {stage} stage\n\n");
        text += &(evidence(&failure) + "\n" + &facts(setup));
        if self.has_layer_objection() && self.invalid_module().is_none() {
            text +=
                "\nThe objection is that of Khronos's validation layer, which must be installed.\n";
        }
        text += &format!("\n`run.sh` in the archive runs:\n\n{}", block(commands));
        for (name, contents) in files {
            let lines = Vec::from_iter(contents.lines());
            let mut body = block(&lines[..lines.len().min(MOST_LINES)].join("\n"));
            if lines.len() > MOST_LINES {
                body += "\nThe archive has the rest.\n";
            }
            let title = name.replace('&', "&amp;").replace('<', "&lt;");
            if text.len() + body.len() < MOST_BYTES {
                text += &format!(
                    "\n<details><summary><code>{title}</code></summary>\n\n{body}</details>\n"
                );
            }
        }
        Some(text)
    }
}

fn evidence(failure: &Failure) -> String {
    let message = block(failure.message());
    let Some(mismatch) = failure.mismatch().filter(|it| !it.elements.is_empty()) else {
        return match failure.excerpt() {
            "" => message,
            excerpt => format!("{message}\n{}", block(excerpt)),
        };
    };
    let rows = mismatch.elements.iter().map(|it| {
        let element = format!("{}[{}]", mismatch.buffer, it.index);
        Vec::from([&element, &it.expected, &it.got].map(|it| span(it)))
    });
    let header = ["Element", "Expected", "Got"].map(String::from);
    format!("{message}\n{}", table(header.into(), rows))
}

fn facts(setup: &Setup) -> String {
    let compilers = (setup.compilers.iter()).map(|(name, it)| (name.clone(), it.version.clone()));
    let commits = setup.checkouts.iter().map(|(kind, checkout)| {
        let changes = Vec::from_iter(checkout.changes.iter().flatten().map(|it| it.0.as_str()));
        let commit = checkout.commit.as_deref().unwrap_or("unknown");
        let state = match changes.as_slice() {
            [] => commit.into(),
            changes => format!("{commit}, with changes to {}", changes.join(", ")),
        };
        (format!("{kind} commit"), Some(state))
    });
    let others = [
        ("validator", &setup.validator),
        ("driver", &setup.driver),
        ("device", &setup.device),
    ];
    let others = others.map(|(what, value)| (what.into(), value.clone()));
    let all = compilers.chain(commits).chain(others);
    let rows = all.filter_map(|(what, value)| Some(vec![what, span(&value?)]));
    table(vec!["Set-up".into(), String::new()], rows)
}
