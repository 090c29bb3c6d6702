//! The same tests side by side, across compilers and drivers.

mod column;
mod markdown;
mod suspect;

use std::collections::BTreeMap;

pub use column::Column;
pub use suspect::Suspect;

use crate::{Report, Setup, Stage, Status, TestResult};

/// A table with a column for each suite of each run, and a row for each test
/// name. The `unit` suite has no column: it involves no compiler or driver.
#[derive(Clone, Debug)]
pub struct Comparison<'a> {
    columns: Vec<Column<'a>>,
    rows: Vec<Row<'a>>,
}

/// One test of a [`Comparison`].
#[derive(Clone, Debug)]
pub struct Row<'a> {
    name: &'a str,
    cells: Vec<Option<&'a TestResult>>,
    disagrees: bool,
    suspect: Option<Suspect>,
}

impl<'a> Comparison<'a> {
    /// Joins runs, each with a label for its columns and, unless it is a bare
    /// report, its set-up.
    pub fn of(runs: impl IntoIterator<Item = (&'a str, &'a Report, Option<&'a Setup>)>) -> Self {
        let mut columns = Vec::new();
        let mut table: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for (run, (label, report, setup)) in runs.into_iter().enumerate() {
            for tests in report.tests().chunk_by(|a, b| a.suite() == b.suite()) {
                if tests[0].suite() == "unit" {
                    continue;
                }
                for test in tests {
                    let cells = table.entry(test.name()).or_default();
                    cells.resize(columns.len(), None);
                    cells.push(Some(test));
                }
                columns.push(Column::new(run, label, tests[0].suite(), setup));
            }
        }
        let rows = table
            .into_iter()
            .map(|(name, cells)| Row::new(name, cells, &columns));
        let rows = rows.collect();
        Self { columns, rows }
    }

    /// The columns, in the order of the runs and then by suite.
    pub fn columns(&self) -> &[Column<'a>] {
        &self.columns
    }

    /// Every row, by name.
    pub fn rows(&self) -> &[Row<'a>] {
        &self.rows
    }
}

impl<'a> Row<'a> {
    fn new(name: &'a str, mut cells: Vec<Option<&'a TestResult>>, columns: &[Column]) -> Self {
        cells.resize(columns.len(), None);
        let present = || cells.iter().flatten();
        let mixed = |fact: fn(&Status) -> bool| {
            present().any(|test| fact(test.status())) && present().any(|test| !fact(test.status()))
        };
        let outcomes: Vec<(&Column, Option<Stage>)> = (columns.iter().zip(&cells))
            .filter_map(|(column, cell)| Some((column, (*cell)?)))
            .filter(|(_, test)| test.status().was_executed())
            .map(|(column, test)| (column, test.failure().map(|failure| failure.stage())))
            .collect();
        let behave_differently = outcomes.windows(2).any(|pair| pair[0].1 != pair[1].1);
        Self {
            name,
            disagrees: behave_differently || mixed(Status::is_failure),
            suspect: behave_differently.then(|| Suspect::of(&outcomes)).flatten(),
            cells,
        }
    }

    /// The test's name within its suites.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Its result in each column; `None` where that run did not have it.
    pub fn cells(&self) -> &[Option<&'a TestResult>] {
        &self.cells
    }

    /// Whether it works in one column and fails in another, fails at different
    /// stages, or is red in only some. `XFAIL` counts as failing and `XPASS`
    /// as working.
    pub fn disagrees(&self) -> bool {
        self.disagrees
    }

    /// What the failures follow, where the columns can tell.
    pub fn suspect(&self) -> Option<&Suspect> {
        self.suspect.as_ref()
    }

    /// Each cell in a word or two: `PASS`, `FAIL compile`, or `-`.
    pub fn cell_texts(&self) -> Vec<String> {
        let text = |test: &TestResult| match test.failure() {
            Some(failure) => format!("{} {}", test.status(), failure.stage()),
            None => test.status().to_string(),
        };
        self.cells
            .iter()
            .map(|cell| cell.map_or("-".into(), text))
            .collect()
    }
}
