//! The tests of a checkout.

mod config;
mod names;
mod walk;

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use config::Config;
pub(crate) use names::Names;
pub(crate) use walk::read;

use crate::condition::Expr;
use crate::{Expectation, Machine, Result, Script};

/// Some or all of a suite's tests, as they were when they were read.
#[derive(Clone, Debug)]
pub struct Suite {
    tests: Vec<Test>,
    pub(crate) names: Names,
}

impl Suite {
    /// Reads the tests at `paths`: checkouts, directories or files. The
    /// configuration above each applies. A path without a test is an error.
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Utf8Path>>) -> Result<Self> {
        let mut walk = walk::Walk::new();
        for path in paths {
            walk.add(path.as_ref())?;
        }
        Ok(Self {
            tests: walk.tests,
            names: walk.names,
        })
    }

    /// Counts these feature names as defined, such as those of earlier runs.
    #[must_use]
    pub fn with_features(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.names.extend(names);
        self
    }

    /// Its tests: in the order of the paths, and by name within a directory.
    pub fn tests(&self) -> &[Test] {
        &self.tests
    }
}

/// One test file.
#[derive(Clone, Debug)]
pub struct Test {
    path: Utf8PathBuf,
    name: String,
    script: Script,
    pub(crate) config: Arc<Config>,
}

impl Test {
    /// Its path, which starts with the one that [`Suite::read`] was given.
    pub fn path(&self) -> &Utf8Path {
        &self.path
    }

    /// Its name as lit prints it after `::`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its contents.
    pub fn script(&self) -> &Script {
        &self.script
    }

    /// As [`Script::expectation`], where `lit.local.cfg` leaves it turned on.
    pub fn expectation(&self, machine: &Machine) -> Option<Expectation> {
        let own = self.script.expectation(machine);
        match machine.decide(&self.turned_off()) {
            Some(true) => Some(Expectation::Unsupported),
            Some(false) => own,
            None => own.filter(|&own| own == Expectation::Unsupported),
        }
    }

    pub(crate) fn turned_off(&self) -> Expr {
        Expr::any(self.config.switches.iter().map(|s| s.expr.clone()))
    }

    /// Where lit runs it.
    pub(crate) fn runs(&self) -> Expr {
        self.script.runs().and(&self.turned_off().negated())
    }
}
