//! Has lit describe what a test step would run.

use std::collections::{BTreeMap, BTreeSet};

use hlsl_fs::Environment;
use hlsl_process::{CancelToken, Process};

use super::options::NARROWING_VARIABLES;
use super::with_variables;
use crate::plan::Action;
use crate::{Error, Result, Step, orphans};

const TESTS_HEADING: &str = "-- Available Tests --";

/// For each offload suite, such as `clang-vk`, the features that lit gives it.
pub type Features = BTreeMap<String, BTreeSet<String>>;

#[derive(Default)]
pub(super) struct Listing {
    /// By their full names, whatever filters are set.
    pub tests: Vec<String>,
    pub features: Features,
}

/// Asks lit for the features of the suites of a test `step`. This runs no test.
pub fn features_of(step: &Step, env: &Environment, cancel: &CancelToken) -> Result<Features> {
    Ok(Listing::of(step, env, cancel)?.features)
}

impl Listing {
    pub(super) fn of(step: &Step, env: &Environment, cancel: &CancelToken) -> Result<Self> {
        let Action::Test {
            tree,
            variables,
            request,
            ..
        } = &step.action
        else {
            return Ok(Self::default());
        };
        let mut env = with_variables(env, variables);
        NARROWING_VARIABLES.iter().for_each(|name| env.remove(name));
        let mut lit = env.command(&step.argv()[0]);
        lit.args(&step.argv()[1..])
            .args(["--show-suites", "--show-tests"]);
        lit.current_dir(&request.options.cwd);
        lit.env(orphans::MARKER, tree.dir());
        lit.env("PYTHONIOENCODING", "utf-8");
        let is_cancelled = || cancel.is_cancelled();
        let output = Process::new(&mut lit).cancel_when(&is_cancelled).output();
        let output = output.map_err(std::io::Error::from)?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        let Some((suites, tests)) = stdout.split_once(TESTS_HEADING) else {
            let stderr = String::from_utf8_lossy(&output.stderr).trim_end().into();
            return Err(Error::TestsNotListed { stderr });
        };
        let tests = tests.lines().filter_map(|it| it.strip_prefix("  "));
        Ok(Self {
            tests: tests.map(Into::into).collect(),
            features: suites
                .split("\n  OffloadTest-")
                .skip(1)
                .filter_map(features)
                .collect(),
        })
    }
}

fn features(suite: &str) -> Option<(String, BTreeSet<String>)> {
    let (name, facts) = suite
        .split_once(" - ")
        .filter(|(name, _)| *name != "Unit")?;
    let list = facts.split_once("Available Features:")?.1.lines().next()?;
    Some((
        name.into(),
        list.split_whitespace().map(Into::into).collect(),
    ))
}
