//! A comparison as GitHub-flavoured Markdown.

use crate::markdown::{block, one_line, span, table};
use crate::{Column, Comparison, Row};

/// GitHub refuses an issue past 65,536 characters; this leaves room for prose.
const MOST_BYTES: usize = 55_000;

impl Comparison<'_> {
    /// A table of `rows`, the set-up of each column, and as much of the
    /// failures' output as a GitHub issue has room for.
    pub fn to_markdown(&self, rows: &[&Row]) -> String {
        let mut text = self.results_table(rows) + "\n" + &self.setup_table();
        for (shown, row) in rows.iter().enumerate() {
            let details = self.details(row);
            if text.len() + details.len() > MOST_BYTES {
                let left = rows.len() - shown;
                text += &format!("\nThe output of {left} more is left out for its length.\n");
                break;
            }
            text += &details;
        }
        text
    }

    fn results_table(&self, rows: &[&Row]) -> String {
        let titles = self.columns.iter().map(title);
        let header = ["Test".into()]
            .into_iter()
            .chain(titles)
            .chain(["Likely owner".into()]);
        let body = rows.iter().map(|row| {
            let suspect = row.suspect().map(ToString::to_string);
            let texts = [row.name().into()].into_iter().chain(row.cell_texts());
            texts
                .chain([suspect.unwrap_or_default()])
                .map(|text| span(&text))
                .collect()
        });
        table(header.collect(), body)
    }

    fn setup_table(&self) -> String {
        let known = |fact: Option<&str>| span(fact.unwrap_or_default());
        let body = self.columns.iter().map(|column| {
            vec![
                title(column),
                known(column.compiler_version()),
                known(column.device()),
            ]
        });
        table(
            ["Column", "Compiler", "Device"].map(Into::into).into(),
            body,
        )
    }

    fn details(&self, row: &Row) -> String {
        let mut body = String::new();
        for (column, cell) in self.columns.iter().zip(row.cells()) {
            if let Some(failure) = cell.and_then(|test| test.failure()) {
                let output = match failure.excerpt() {
                    "" => failure.message(),
                    excerpt => excerpt,
                };
                body += &format!("{}:\n\n{}\n", title(column), block(output));
            }
        }
        if body.is_empty() {
            return body;
        }
        let name = one_line(row.name())
            .replace('&', "&amp;")
            .replace('<', "&lt;");
        format!("\n<details><summary><code>{name}</code></summary>\n\n{body}</details>\n")
    }
}

fn title(column: &Column) -> String {
    span(&format!("{} ({})", column.suite(), column.label()))
}
