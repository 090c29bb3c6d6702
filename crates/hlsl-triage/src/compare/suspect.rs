use std::fmt;

use serde::Serialize;

use crate::{Column, Stage};

/// The likely owner of a failure. It is a hint: a shader with undefined
/// behaviour can follow one driver too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase", tag = "kind", content = "name")]
#[non_exhaustive]
pub enum Suspect {
    /// The test fails with this compiler, and works with another.
    Compiler(String),
    /// The test fails on this driver, and the same code works on another.
    Driver(String),
}

impl fmt::Display for Suspect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compiler(name) => f.write_str(name),
            Self::Driver(name) => write!(f, "driver {name}"),
        }
    }
}

impl Suspect {
    /// `outcomes` has the stage that failed, if any, in each column that
    /// executed the test.
    ///
    /// Something is blamed when every failure has it, no success has it, and
    /// changing it alone turned a failure into a success.
    pub(super) fn of(outcomes: &[(&Column, Option<Stage>)]) -> Option<Self> {
        let having = |failed: bool| {
            let outcomes = outcomes
                .iter()
                .filter(move |(_, stage)| stage.is_some() == failed);
            outcomes.map(|(column, _)| *column)
        };
        let (failing, working) = (|| having(true), || having(false));
        let first = failing().next().filter(|column| column.api().is_some())?;
        // No driver has seen a shader that did not compile.
        let before_driver = |stage: &Stage| matches!(stage, Stage::Compile | Stage::Validate);
        let stages = || outcomes.iter().filter_map(|(_, stage)| stage.as_ref());

        let follows_compiler = failing().all(|column| column.same_compiler(first))
            && !working().any(|column| column.same_compiler(first))
            && working().any(|good| {
                stages().all(before_driver) || failing().any(|bad| bad.same_driver(good))
            });
        if follows_compiler {
            let name = first.compiler_name();
            let has_namesake = working().any(|column| column.compiler_name() == name);
            return Some(Self::Compiler(qualified(name, first, has_namesake)));
        }
        if failing().all(|column| column.same_compiler(first)) && stages().all(before_driver) {
            // It compiles for another API, so one back end is at fault.
            let other_api = working().all(|good| failing().all(|bad| bad.api() != good.api()));
            let blamed = other_api && working().next().is_some();
            return blamed.then(|| Self::Compiler(first.compiler_name().into()));
        }

        let follows_driver = !stages().any(before_driver)
            && failing().all(|column| column.same_driver(first))
            && !working().any(|column| column.same_driver(first))
            && working().any(|good| {
                good.api() == first.api() && failing().any(|bad| bad.same_compiler(good))
            });
        let name = first.driver_name();
        let has_namesake = working().any(|column| column.driver_name() == name);
        follows_driver.then(|| Self::Driver(qualified(name, first, has_namesake)))
    }
}

fn qualified(name: &str, column: &Column, has_namesake: bool) -> String {
    match has_namesake {
        true => format!("{name} of {}", column.label()),
        false => name.into(),
    }
}
