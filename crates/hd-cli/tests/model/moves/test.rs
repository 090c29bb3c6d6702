//! `hd test` and `hd lit`.

use hd_testkit::Repo;

use super::Upset;
use crate::fault::{Checked, Kind, exits};
use crate::game::{Demand, Game};
use crate::model::{Baseline, LastResult, Model, Place};
use crate::sources;
use crate::verdict::{Expectation, without_base};

#[derive(Clone, Debug)]
pub struct Test {
    pub at: Place,
    pub suite: Suite,
    pub selection: Selection,
    pub record: Record,
    /// A compiler's worktree that the command names.
    pub with: Option<(Place, Naming)>,
    pub upset: Option<Upset>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suite {
    Clang,
    /// The same, built inside LLVM's tree.
    ClangIntegrated,
    Dxc,
    /// A compiler's own tests, through `hd lit`.
    Own,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// Paths and patterns, each a part of the names that it selects. With none, all run.
    Matching(&'static [&'static str]),
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Record {
    Plain,
    Save,
    AgainstBaseline,
    /// Upstream's main never moves and is green, so it excuses nothing.
    AgainstMain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Naming {
    /// Which also pins it.
    Flag,
    Variable,
}

impl Suite {
    pub fn name(self) -> &'static str {
        match self {
            Self::Clang | Self::ClangIntegrated => "clang-vk",
            Self::Dxc => "vk",
            Self::Own => "own",
        }
    }
}

impl Test {
    pub fn is_possible(&self, model: &Model) -> bool {
        model.has(self.at)
            && self.with.is_none_or(|(place, _)| model.has(place))
            && self.upset.iter().all(|upset| upset.is_possible(model))
            && (self.record != Record::AgainstBaseline || model.baseline(self.at).is_some())
    }

    pub fn play(&self, game: &mut Game) -> Checked {
        let upset = self.upset.as_ref();
        let Some(places) = self.places(&game.model) else {
            let output = game.hd(&self.plain().command(), upset)?;
            game.edited_too_late(upset);
            game.shell.sample.take_journal();
            let detail = format!("{} is pinned to a worktree that is gone", self.at);
            return Kind::FalseGreen.unless(!output.status.success(), &detail, &exits(0));
        };
        let before = self.expectation(game, &places);
        let demand = self.demand(game, &places, &before);
        if demand != Demand::Job && !self.is_plain() {
            return self.plain().play(game);
        }

        let output = game.hd(&self.command(), upset)?;
        let journal = without_base(game.shell.sample.take_journal())?;
        game.tally.greens += usize::from(output.shell_status() == 0);
        game.tally.reds += usize::from(output.shell_status() == 1);
        let mut now = self.expectation(game, &places);
        if let Some(Upset::LitVariables(assignments)) = upset {
            now.excuse_what_was_warned_of(assignments, &output);
        }
        let too_late = game.edited_too_late(upset).is_some();
        if output.status.success() && !(too_late && before.check_green(&journal).is_ok()) {
            now.check_green(&journal)?;
        }
        let undisturbed = !upset.is_some_and(Upset::may_fail);
        if undisturbed {
            now.check_programs(&journal)?;
        }
        let ran = undisturbed && now.all_ran(&journal);
        let right_status = output.shell_status() == i32::from(!now.passes());
        demand.check(&output, ran && right_status)?;
        if ran || !journal.is_empty() || matches!(upset, Some(Upset::LitVariables(_))) {
            self.remember(&mut game.model, &now, ran);
        }
        Ok(())
    }

    /// A run that fails early may or may not pin its flag and take its name, so
    /// those are left out unless the run has to succeed.
    fn plain(&self) -> Self {
        let mut plain = self.clone();
        plain.with = self.with.map(|(place, _)| (place, Naming::Variable));
        if self.record == Record::Save {
            plain.record = Record::Plain;
        }
        plain
    }

    fn is_plain(&self) -> bool {
        let plain = self.plain();
        (plain.with, plain.record) == (self.with, self.record)
    }

    fn command(&self) -> String {
        let mut words = vec!["env".to_owned()];
        if self.suite == Suite::ClangIntegrated {
            words.push("HLSL_MODE=integrated".into());
        }
        if let Some((place, Naming::Variable)) = self.with {
            words.push(format!("HLSL_{}={place}", place.repo.name().to_uppercase()));
        }
        if words.len() == 1 {
            words.clear();
        }
        words.push(match self.suite {
            Suite::Own => format!("hd lit {}", own_tests(self.at.repo)),
            suite => format!("hd test {}", suite.name()),
        });
        match self.selection {
            Selection::Matching(selectors) => words.extend(selectors.iter().map(|&it| it.into())),
            Selection::Failed => words.push("--failed".into()),
        }
        match self.record {
            Record::Plain => {}
            Record::Save => words.push("--save base".into()),
            Record::AgainstBaseline => words.push("--baseline base".into()),
            Record::AgainstMain => words.push("--against origin/main".into()),
        }
        if let Some((place, Naming::Flag)) = self.with {
            words.push(format!("--{} {place}", place.repo.name()));
        }
        format!("{} --in {}", words.join(" "), self.at)
    }

    /// The compiler's worktree, then the offload suite's. None if a pin is broken.
    fn places(&self, model: &Model) -> Option<Vec<Place>> {
        let find = |repo: Repo| match self.with {
            _ if repo == self.at.repo => Some(self.at),
            Some((place, _)) if place.repo == repo => Some(place),
            _ => model.partner(self.at, repo),
        };
        Some(match self.suite {
            Suite::Own => vec![self.at],
            Suite::Dxc => vec![find(Repo::Dxc)?, find(Repo::Offload)?],
            Suite::Clang | Suite::ClangIntegrated => vec![find(Repo::Llvm)?, find(Repo::Offload)?],
        })
    }

    fn expectation(&self, game: &Game, places: &[Place]) -> Expectation {
        let (model, suite) = (&game.model, self.suite.name());
        let owner = *places.last().unwrap();
        let dir = model.path(owner).join(own_tests(owner.repo));
        let mut tests = sources::tests(&dir);
        let mut unmatched = None;
        match self.selection {
            Selection::Matching([]) => {}
            Selection::Matching(selectors) => {
                let matches = |selector: &str| tests.keys().any(|name| name.contains(selector));
                unmatched = selectors.iter().copied().find(|it| !matches(it));
                tests.retain(|name, _| selectors.iter().any(|it| name.contains(it)));
            }
            Selection::Failed => tests.retain(|name, _| {
                model.at(self.at).history.get(&(suite, name.clone())) == Some(&LastResult::Red)
            }),
        }
        let baseline = model.baseline(self.at);
        let baseline = baseline.filter(|_| self.record == Record::AgainstBaseline);
        let known = baseline.iter().flat_map(|baseline| &baseline.reds);
        let known = known.filter(|(other, _)| *other == suite);
        Expectation {
            programs: places.iter().map(|place| game.program(*place)).collect(),
            worktree: model.path(owner),
            tests,
            unmatched,
            excused: known.map(|(_, name)| name.clone()).collect(),
        }
    }

    fn demand(&self, game: &Game, places: &[Place], expected: &Expectation) -> Demand {
        let worktree = game.model.at(self.at);
        // A DXC that nobody named is used only if it happens to be built.
        let named = self.with.is_some() || worktree.pins.contains_key(Repo::Dxc.name());
        let history = worktree.history.iter();
        let mut reds = history.filter(|((suite, _), last)| {
            *suite == self.suite.name() && **last != LastResult::Green
        });
        let vague = self.selection == Selection::Failed
            && reds.any(|((_, name), _)| !expected.tests.contains_key(name));
        let selects = expected.unmatched.is_none() && !expected.tests.is_empty();
        if vague || !selects || (self.suite == Suite::Dxc && !named) {
            return Demand::Nothing;
        }
        game.demand(places, self.upset.as_ref())
    }

    /// `whole` is whether the run was undisturbed and all of it ran.
    fn remember(&self, model: &mut Model, run: &Expectation, whole: bool) {
        let name = |test: &String| (self.suite.name(), test.clone());
        let worktree = model.at_mut(self.at);
        for (test, file) in &run.tests {
            let result = match (whole, file.is_red(&run.programs)) {
                (false, _) => LastResult::Unknown,
                (true, true) => LastResult::Red,
                (true, false) => LastResult::Green,
            };
            worktree.history.insert(name(test), result);
        }
        if self.record == Record::Save {
            let (owner, reds) = (worktree.id, run.reds().map(name).collect());
            model.baselines.push(Baseline { owner, reds });
        }
        if let Some((place, Naming::Flag)) = self.with {
            model.pin(self.at, place);
        }
    }
}

fn own_tests(repo: Repo) -> &'static str {
    match repo {
        Repo::Llvm => "clang/test/CodeGenHLSL",
        Repo::Dxc => "tools/clang/test/CodeGenSPIRV",
        _ => "test",
    }
}
