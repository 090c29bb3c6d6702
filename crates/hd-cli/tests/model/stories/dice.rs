//! Random places, edits and commands, for the stories.

use fastrand::Rng;
use hd_testkit::Repo;

use crate::model::{Model, Place};
use crate::moves::{
    Build, Edit, Goal, Health, Move, Naming, Record, Selection, Suite, Test, Time, Upset,
};
use crate::sources::Part;

pub struct Dice<'a> {
    pub random: &'a mut Rng,
    pub numbers: &'a mut u32,
    pub model: &'a Model,
}

impl Dice<'_> {
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.random.choice(choices).unwrap().clone()
    }

    pub fn weighted<T: Clone>(&mut self, choices: &[(usize, T)]) -> T {
        let repeat = |(weight, choice): &(usize, T)| vec![choice.clone(); *weight];
        self.pick(&choices.iter().flat_map(repeat).collect::<Vec<_>>())
    }

    pub fn one_in(&mut self, times: u32) -> bool {
        self.random.u32(..times) == 0
    }

    /// One that this sequence has not had.
    pub fn number(&mut self) -> u32 {
        *self.numbers += 1;
        *self.numbers
    }

    /// There are few, so that a later worktree often takes an earlier one's.
    pub fn suffix(&mut self) -> char {
        self.pick(&['a', 'b'])
    }

    pub fn repo(&mut self) -> Repo {
        self.weighted(&[(3, Repo::Llvm), (2, Repo::Dxc), (2, Repo::Offload)])
    }

    pub fn place_in(&mut self, repo: Repo) -> Place {
        let places = self.model.places().filter(|place| place.repo == repo);
        self.pick(&places.collect::<Vec<_>>())
    }

    pub fn place(&mut self) -> Place {
        let repo = self.repo();
        self.place_in(repo)
    }

    /// A worktree that is not a root checkout, if the chosen repository has one.
    pub fn linked_place_in(&mut self, repo: Repo) -> Option<Place> {
        let linked = |place: &Place| place.repo == repo && place.suffix.is_some();
        let places: Vec<_> = self.model.places().filter(linked).collect();
        self.random.choice(places)
    }

    pub fn edit(&mut self, at: Place, part: Part) -> Edit {
        Edit {
            at,
            part,
            health: self.weighted(&[(3, Health::Good), (1, Health::Bad)]),
            time: Time::Now,
            number: self.number(),
        }
    }

    pub fn compiled_part(&mut self) -> Part {
        self.weighted(&[(3, Part::Source), (1, Part::Header)])
    }

    pub fn any_edit(&mut self, at: Place) -> Move {
        let tests = [(1, Part::Test), (1, Part::NewTest)];
        let part = self.weighted(&[(4, Part::Source), (2, Part::Header), tests[0], tests[1]]);
        Move::Edit(self.edit(at, part))
    }

    /// A kill within about the time that the command takes.
    pub fn timed_kill(&mut self, milliseconds: u32) -> Upset {
        let delay = self.random.u32(1..milliseconds);
        self.pick(&[Upset::Kill(delay), Upset::KillGroup(delay)])
    }

    /// A run of the offload suite in one of its worktrees.
    pub fn suite_run(&mut self, at: Place) -> Test {
        let selectors = self.weighted::<&[&str]>(&[
            (8, &["Basic/multiply.test"]),
            (2, &["multiply"]),
            (2, &["Basic"]),
            (1, &["Basic/add.test", "Basic/multiply.test"]),
            (1, &["Basic/add.test", "Basic/mine.test"]),
            (1, &[]),
        ]);
        Test {
            at,
            suite: Suite::Clang,
            selection: Selection::Matching(selectors),
            record: Record::Plain,
            with: None,
            upset: None,
        }
    }

    /// A test run that depends on this worktree.
    pub fn test_of(&mut self, place: Place) -> Test {
        if place.repo == Repo::Offload {
            let mut test = self.suite_run(place);
            test.suite = self.weighted(&[(14, Suite::Clang), (1, Suite::ClangIntegrated)]);
            return test;
        }
        let offload = self.place_in(Repo::Offload);
        let mut test = self.suite_run(offload);
        if self.one_in(8) {
            test.at = place;
            if place.repo == Repo::Dxc || self.one_in(2) {
                (test.suite, test.selection) = (Suite::Own, Selection::Matching(&[]));
            }
            return test;
        }
        if place.repo == Repo::Dxc {
            test.suite = Suite::Dxc;
        }
        let uses = |offload: &Place| {
            offload.repo == Repo::Offload && self.model.partner(*offload, place.repo) == Some(place)
        };
        let users: Vec<_> = self.model.places().filter(uses).collect();
        match self.random.choice(users) {
            Some(user) if place.repo == Repo::Llvm || self.one_in(2) => test.at = user,
            _ => test.with = Some((place, self.pick(&[Naming::Flag, Naming::Variable]))),
        }
        test
    }

    pub fn build_of(&mut self, at: Place) -> Build {
        let goals = [
            (20, Goal::Distribution),
            (1, Goal::FreshDistribution),
            (1, Goal::Tree),
        ];
        let goal = match at.repo {
            Repo::Llvm => self.weighted(&goals),
            _ => Goal::Tree,
        };
        let upset = None;
        Build { at, goal, upset }
    }

    /// A build or a test that shows what this worktree's program was made from.
    pub fn look(&mut self, at: Place) -> Move {
        self.upset_look(at, None)
    }

    pub fn upset_look(&mut self, at: Place, upset: Option<Upset>) -> Move {
        if self.one_in(3) {
            let test = self.test_of(at);
            Move::Test(Test { upset, ..test })
        } else {
            let build = self.build_of(at);
            Move::Build(Build { upset, ..build })
        }
    }
}
