//! The results of a run that has no report, one to a line.

use std::io::{BufRead, BufReader, Read};

use camino::Utf8Path;

use super::Limit;
use crate::Report;

impl Report {
    /// Reads a file with one of lit's JSON entries on each line. It is all that is left
    /// of a run, so what is missing or cut short is passed over.
    pub fn read_journal(path: &Utf8Path) -> Self {
        let file = std::fs::File::open(path).into_iter();
        let lines = file.flat_map(|it| BufReader::new(it.take(Limit::File.most() as u64)).lines());
        let tests = lines
            .map_while(Result::ok)
            .filter_map(|it| serde_json::from_str(&it).ok());
        tests.collect()
    }
}
