//! What a test run should do, against the sample's journal of what really ran.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Output, Ran};

use crate::fault::{Checked, Kind, exits, succeeds_though};
use crate::shell::JOURNAL;
use crate::sources::{Program, TestFile};

#[derive(Debug)]
pub struct Expectation {
    /// The compiler, then `offloader` if the suite has one.
    pub programs: Vec<Program>,
    /// The worktree that holds the tests.
    pub worktree: Utf8PathBuf,
    /// The tests that were asked for.
    pub tests: BTreeMap<String, TestFile>,
    /// A selector that matches nothing.
    pub unmatched: Option<&'static str>,
    /// The tests that may be red in a run that passes.
    pub excused: BTreeSet<String>,
}

impl Expectation {
    pub fn reds(&self) -> impl Iterator<Item = &String> {
        let tests = self.tests.iter();
        tests.filter_map(|(name, file)| file.is_red(&self.programs).then_some(name))
    }

    pub fn passes(&self) -> bool {
        self.reds().all(|name| self.excused.contains(name))
    }

    /// `LIT_XFAIL` may turn a test green, as long as `hd` says so.
    pub fn excuse_what_was_warned_of(&mut self, assignments: &str, output: &Output) {
        if let Some(test) = assignments.strip_prefix("LIT_XFAIL=")
            && output.mentions("LIT_XFAIL")
        {
            self.excused.insert(test.into());
        }
    }

    /// Each test that executes runs the compiler once.
    fn compiles(&self) -> usize {
        let supported = self.tests.values().filter(|file| file.supported);
        supported.count().max(1)
    }

    pub fn all_ran(&self, journal: &[Ran]) -> bool {
        let compiles = journal.iter().filter(|ran| ran.tool != "offloader");
        compiles.count() >= self.compiles()
    }

    /// Whatever ran is from the sources on disk, in the worktrees that were meant.
    pub fn check_programs(&self, journal: &[Ran]) -> Checked {
        let workspace = self.worktree.parent().unwrap();
        let short = |path: &Utf8Path| path.strip_prefix(workspace).unwrap_or(path).to_string();
        let logged = |pattern: &str| format!("grep -qP '{pattern}' {JOURNAL}");
        for ran in journal {
            let is_compiler = ran.tool != "offloader";
            let meant = &self.programs[usize::from(!is_compiler)];
            let (name, program) = (short(&meant.worktree), short(&ran.program));
            // An integrated build keeps `offloader` in LLVM's tree.
            let in_place = !is_compiler || ran.program.starts_with(&meant.worktree);
            let detail = format!("{program} ran, but {name} was meant");
            Kind::WrongWorktree.unless(in_place, &detail, &logged(&program))?;

            let in_place = ran.suite_source.starts_with(&self.worktree);
            let source = short(&ran.suite_source);
            let detail = format!("the tests came from {source}");
            Kind::WrongWorktree.unless(in_place, &detail, &logged(&source))?;

            let (tool, built, on_disk) = (&ran.tool, &ran.label, &meant.label);
            let detail = format!("{tool} is from {built:?}, but {name} has {on_disk:?}");
            let symptom = logged(&format!(r"^{tool}\t.*\t{built}\t"));
            Kind::Stale.unless(built == on_disk, &detail, &symptom)?;
        }
        Ok(())
    }

    /// All that exit 0 claims.
    pub fn check_green(&self, journal: &[Ran]) -> Checked {
        self.check_programs(journal)?;
        let builds = self.programs.iter().all(|program| program.builds);
        Kind::FalseGreen.unless(builds, "the sources do not compile", &exits(0))?;

        let detail = format!("not all of {:?} ran", self.tests.keys());
        let compiles = self.compiles();
        let too_few = format!(r#"[ "$(grep -vc ^offloader {JOURNAL})" -lt {compiles} ]"#);
        Kind::TestsLeftOut.unless(self.all_ran(journal), &detail, &succeeds_though(&too_few))?;

        let detail = format!("{} matches nothing", self.unmatched.unwrap_or_default());
        Kind::FalseGreen.unless(self.unmatched.is_none(), &detail, &exits(0))?;

        let reds = self.reds().filter(|name| !self.excused.contains(*name));
        let detail = format!("{:?} should fail", reds.collect::<Vec<_>>());
        Kind::FalseGreen.unless(self.passes(), &detail, &exits(0))
    }
}

/// Leaves out what `--against` ran on the base's side, which has none of the edits.
pub fn without_base(journal: Vec<Ran>) -> Checked<Vec<Ran>> {
    let is_of_base = |ran: &Ran| ran.suite_source.as_str().contains("/.hlsl-dev/against/");
    let (of_base, own): (Vec<_>, _) = journal.into_iter().partition(is_of_base);
    let is_clean = of_base.iter().all(|ran| !ran.label.starts_with("edit"));
    let symptom = format!("grep /against/ {JOURNAL} | grep -qP '\\tedit'");
    Kind::Stale.unless(is_clean, "the base has an edit of the work", &symptom)?;
    Ok(own)
}
