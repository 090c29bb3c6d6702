//! The chain and the pins, against a simple model.

use std::collections::BTreeMap;

use camino::Utf8PathBuf;
use hd_testkit::{Repo, Sample};
use hlsl_resolve::{Choices, Key, PinChange, Pins, Resolver, Source};
use hlsl_worktree::{Kind, Workspace, Worktree};
use proptest::prelude::*;

const BRANCHES: [&str; 3] = ["1234", "users/me/fix", "true"];
const KEYS: [Key; 3] = [Key::Llvm, Key::Golden, Key::BuildType];
const BUILD_TYPES: [&str; 3] = ["Debug", "Release", "MinSizeRel"];

/// One choice at one step: which key, and which of its three values.
type Choice = (usize, usize);

#[derive(Clone, Debug)]
enum Edit {
    Link(Choice),
    Unlink(usize),
    UnlinkAll,
}

struct World {
    sample: Sample,
    workspace: Workspace,
    paths: BTreeMap<(Key, usize), Utf8PathBuf>,
    /// On a branch that the others have, on one of its own, and detached.
    targets: Vec<Worktree>,
}

impl World {
    fn new() -> Self {
        let sample = Sample::new();
        let mut paths = BTreeMap::new();
        for (key, repo) in [(Key::Llvm, Repo::Llvm), (Key::Golden, Repo::Golden)] {
            for (index, branch) in BRANCHES.into_iter().enumerate() {
                paths.insert((key, index), sample.add_worktree(repo, branch));
            }
            sample.git(&sample.checkout(repo), ["switch", "--detach"]);
        }
        let targets = [BRANCHES[1], "alone", "detached"]
            .map(|branch| sample.add_worktree(Repo::Offload, branch));
        sample.git(&targets[2], ["switch", "--detach"]);
        let workspace = Workspace::open(sample.root(), sample.env()).unwrap();
        let targets = targets
            .iter()
            .map(|path| workspace.at(path).unwrap().clone())
            .collect();
        Self {
            sample,
            workspace,
            paths,
            targets,
        }
    }

    fn edit(&self, target: &Worktree, edit: &Edit) {
        let changes = match *edit {
            Edit::UnlinkAll => return Pins::clear(&self.workspace, target).unwrap(),
            Edit::Unlink(key) => vec![PinChange::forget(KEYS[key])],
            Edit::Link(choice) => {
                let resolver =
                    Resolver::new(&self.workspace, self.sample.env(), self.sample.root());
                resolver
                    .with_flags(typed(&[choice]))
                    .pin_flags(target)
                    .unwrap()
            }
        };
        Pins::update(&self.workspace, target, &changes).unwrap();
    }
}

fn typed(choices: &[Choice]) -> Choices {
    let word = |key, value: usize| {
        if KEYS[key] == Key::BuildType {
            BUILD_TYPES[value]
        } else {
            BRANCHES[value]
        }
    };
    choices
        .iter()
        .map(|&(key, value)| (KEYS[key], word(key, value).into()))
        .collect()
}

#[test]
fn the_first_step_with_an_answer_wins_after_any_edits_of_the_pins() {
    let world = World::new();
    let choice = || (0..3usize, 0..3usize);
    let choices = || proptest::collection::vec(choice(), 0..3);
    let edit = prop_oneof![5 => choice().prop_map(Edit::Link), 2 => (0..3usize).prop_map(Edit::Unlink), 1 => Just(Edit::UnlinkAll)];
    let edits = proptest::collection::vec(edit, 0..6);
    let config = ProptestConfig {
        cases: 150,
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest!(config, |(which in 0..3usize, edits in edits, flags in choices(), variables in choices())| {
        let target = &world.targets[which];
        let mut pinned = BTreeMap::new();
        for edit in std::iter::once(&Edit::UnlinkAll).chain(&edits) {
            world.edit(target, edit);
            match *edit {
                Edit::Link((key, value)) => drop(pinned.insert(key, value)),
                Edit::Unlink(key) => drop(pinned.remove(&key)),
                Edit::UnlinkAll => pinned.clear(),
            }
        }
        let mut env = world.sample.env().clone();
        for (key, value) in typed(&variables) {
            env.set(key.variable(), value);
        }
        let resolver = Resolver::new(&world.workspace, &env, world.sample.root()).with_flags(typed(&flags));
        let steps = [
            (Source::Flag, BTreeMap::from_iter(flags)),
            (Source::Env, BTreeMap::from_iter(variables)),
            (Source::Pin, pinned),
        ];
        let named = |key| steps.iter().find_map(|(source, step)| Some((*source, *step.get(&key)?)));
        for (index, kind) in [Kind::Llvm, Kind::Golden].into_iter().enumerate() {
            let expected = match named(index).or((which == 0).then_some((Source::Branch, 1))) {
                Some((source, value)) => (source, world.paths[&(KEYS[index], value)].clone()),
                None => (Source::Root, world.sample.root().join(kind.directory())),
            };
            let found = resolver.dependency(target, kind).unwrap().unwrap();
            prop_assert_eq!((found.source, found.value.worktree().unwrap().path().to_owned()), expected);
        }
        let found = resolver.build_type(target).unwrap().map(|found| (found.source, found.value));
        prop_assert_eq!(found, named(2).map(|(source, value)| (source, BUILD_TYPES[value].to_owned())));
    });
}
