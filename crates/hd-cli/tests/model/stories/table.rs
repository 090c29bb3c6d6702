//! The stories. Builds and tests take nearly all the time, so their weights set a step's cost.

use hd_testkit::Repo;

use super::dice::Dice;
use crate::model::Place;
use crate::moves::{
    Clean, Edit, Git, Health, Moment, Move, Mover, Record, Removal, Review, Selection, Test, Time,
    Upset,
};
use crate::sources::Part;

pub type Story = fn(&mut Dice) -> Vec<Move>;

/// Each with its name and its weight.
pub const STORIES: &[(&str, usize, Story)] = &[
    ("edit", 60, edit),
    ("git", 60, git),
    ("nested", 8, nested),
    ("stray", 6, stray),
    ("new", 10, new),
    ("rm", 8, remove),
    ("clean", 5, clean),
    ("link", 12, link),
    ("move", 4, rename),
    ("look", 4, look),
    ("test", 6, test),
    ("switch", 4, switch),
    ("unbuildable", 1, unbuildable),
    ("old-time", 3, old_time),
    ("install", 1, install),
    ("cache-script", 1, cache_script),
    ("destdir", 1, destdir),
    ("lit-variables", 2, lit_variables),
    ("failed", 1, failed),
    ("baseline", 3, baseline),
    ("review", 6, review),
    ("against", 3, against),
    ("kill", 3, kill),
    ("edit-in-build", 3, edit_in_build),
];

/// Where CMake's litter lands: untracked, ignored in two repositories, and tracked.
const STRAY_DIRS: [&str; 4] = ["bug", "bug/report", "build-report", "support"];

fn edit(dice: &mut Dice) -> Vec<Move> {
    let at = dice.place();
    vec![dice.any_edit(at)]
}

fn git(dice: &mut Dice) -> Vec<Move> {
    let at = dice.place();
    git_in(dice, at)
}

fn git_in(dice: &mut Dice, at: Place) -> Vec<Move> {
    let number = dice.number();
    let switch = Git::Switch(dice.pick(&["main", "a", "b", "topic"]));
    let commands = dice.weighted(&[
        (4, vec![Git::Commit(number)]),
        (2, vec![switch]),
        (2, vec![Git::Commit(number), switch]),
        (1, vec![Git::Detach, Git::Commit(number)]),
        (1, vec![Git::Detach, Git::Commit(number), switch]),
        (2, vec![Git::Stash(number)]),
        (2, vec![Git::Stash(number), switch, Git::Pop]),
        (1, vec![Git::Pop]),
        (2, vec![Git::Discard]),
    ]);
    commands.iter().map(|git| Move::Git(at, *git)).collect()
}

fn nested(dice: &mut Dice) -> Vec<Move> {
    let (at, number) = (dice.place_in(Repo::Dxc), dice.number());
    let work = dice.weighted(&[
        (3, Git::NestedCommit(number)),
        (1, Git::NestedStash(number)),
    ]);
    let mut moves = vec![Move::Git(at, work)];
    moves.extend((!dice.one_in(4)).then_some(Move::Git(at, Git::NestedUpdate)));
    if dice.one_in(3) {
        moves.push(Move::Git(at, Git::Commit(dice.number())));
        moves.push(Move::Remove(at, Removal::Careful, None));
    }
    moves
}

fn stray(dice: &mut Dice) -> Vec<Move> {
    let (at, dir) = (dice.place(), dice.pick(&STRAY_DIRS));
    let threat = dice.weighted(&[
        (3, Move::Remove(at, Removal::Careful, None)),
        (2, Move::Clean(at, Clean::Directory(dir), None)),
        (1, Move::Clean(at, Clean::AllTrees, None)),
    ]);
    let commit = Move::Git(at, Git::Commit(dice.number()));
    vec![commit, Move::Stray(at, dir), threat]
}

fn new(dice: &mut Dice) -> Vec<Move> {
    let repo = dice.repo();
    let repos = dice.pick(&[vec![repo], vec![repo], vec![Repo::Llvm, Repo::Offload]]);
    let kill = dice.one_in(6).then(|| dice.timed_kill(150));
    vec![Move::New(dice.suffix(), repos, kill)]
}

fn remove(dice: &mut Dice) -> Vec<Move> {
    let any = dice.place();
    let linked = dice.linked_place_in(any.repo);
    let at = linked.filter(|_| dice.one_in(2)).unwrap_or(any);
    let removal = dice.weighted(&[(5, Removal::Careful), (1, Removal::Forced)]);
    let kill = dice.one_in(6).then(|| dice.timed_kill(80));
    let tidy = [Git::Discard, Git::Commit(dice.number()), Git::Pop];
    let tidy = Move::Git(at, dice.pick(&tidy));
    vec![tidy, Move::Remove(at, removal, kill)]
}

fn clean(dice: &mut Dice) -> Vec<Move> {
    let dir = dice.pick(&[".", "..", "support", "bug"]);
    let form = dice.weighted(&[
        (6, Clean::Tree),
        (2, Clean::WithDistribution),
        (4, Clean::AllTrees),
        (1, Clean::Everything),
        (8, Clean::Directory(dir)),
    ]);
    let kill = dice.one_in(5).then(|| dice.timed_kill(30));
    vec![Move::Clean(dice.place(), form, kill)]
}

fn link(dice: &mut Dice) -> Vec<Move> {
    let (owner, repo) = dice.weighted(&[
        (4, (Repo::Offload, Repo::Llvm)),
        (2, (Repo::Offload, Repo::Dxc)),
        (1, (Repo::Llvm, Repo::Offload)),
    ]);
    let (at, to) = (dice.place_in(owner), dice.place_in(repo));
    let unlink = |repo| (1, Move::Unlink(at, repo));
    vec![dice.weighted(&[(2, Move::Link(at, to)), unlink(Some(repo)), unlink(None)])]
}

/// Moves one end of a pin, and tests across it.
fn rename(dice: &mut Dice) -> Vec<Move> {
    let (repo, suffix) = (dice.repo(), dice.suffix());
    let Some(from) = dice.linked_place_in(repo) else {
        return vec![];
    };
    let mover = dice.pick(&[Mover::MvAndRepair, Mover::Git]);
    let suffix = if from.suffix == Some(suffix) {
        'c'
    } else {
        suffix
    };
    let to = Place {
        suffix: Some(suffix),
        ..from
    };
    let rename = Move::Rename(from, suffix, mover);
    let (offload, llvm) = (dice.place_in(Repo::Offload), dice.place_in(Repo::Llvm));
    let (link, look) = match repo {
        Repo::Offload => (Move::Link(from, llvm), Move::Test(dice.suite_run(to))),
        Repo::Llvm => (
            Move::Link(offload, from),
            Move::Test(dice.suite_run(offload)),
        ),
        _ => (Move::Link(offload, from), Move::Build(dice.build_of(to))),
    };
    vec![link, rename, look]
}

fn look(dice: &mut Dice) -> Vec<Move> {
    let at = dice.place();
    vec![dice.look(at)]
}

fn test(dice: &mut Dice) -> Vec<Move> {
    let at = dice.place();
    vec![dice.any_edit(at), Move::Test(dice.test_of(at))]
}

/// Git changes the sources of a tree that has just been built.
fn switch(dice: &mut Dice) -> Vec<Move> {
    let (at, part) = (dice.place(), dice.compiled_part());
    let mut moves = vec![
        Move::Edit(dice.edit(at, part)),
        Move::Build(dice.build_of(at)),
    ];
    moves.extend(git_in(dice, at));
    moves.push(dice.look(at));
    moves
}

fn unbuildable(dice: &mut Dice) -> Vec<Move> {
    let at = dice.place();
    let mut edit = dice.edit(at, Part::Source);
    edit.health = Health::Unbuildable;
    let mend = dice.edit(at, Part::Source);
    vec![Move::Edit(edit), dice.look(at), Move::Edit(mend)]
}

fn old_time(dice: &mut Dice) -> Vec<Move> {
    let (at, part) = (dice.place(), dice.compiled_part());
    let (edit, time) = (dice.edit(at, part), Time::Old);
    let build = Move::Build(dice.build_of(at));
    let mut moves = if dice.one_in(2) {
        let restore = Move::Restore(at, part, time);
        vec![Move::Copy(at, part), Move::Edit(edit), build, restore]
    } else {
        vec![build, Move::Edit(Edit { time, ..edit })]
    };
    moves.extend(
        dice.one_in(3)
            .then(|| Move::Git(at, Git::Commit(dice.number()))),
    );
    moves.push(dice.look(at));
    moves
}

fn install(dice: &mut Dice) -> Vec<Move> {
    let at = dice.place_in(Repo::Llvm);
    let mut edit = dice.edit(at, Part::CMake);
    let change = |health| {
        edit.health = health;
        [Move::Edit(edit), Move::Build(dice.build_of(at))]
    };
    [Health::Good, Health::Bad].map(change).concat()
}

fn cache_script(dice: &mut Dice) -> Vec<Move> {
    let at = dice.place_in(Repo::Dxc);
    let change = |time| {
        let edit = dice.edit(at, Part::CMake);
        [
            Move::Edit(Edit { time, ..edit }),
            Move::Build(dice.build_of(at)),
        ]
    };
    [Time::Now, Time::Old].map(change).concat()
}

fn destdir(dice: &mut Dice) -> Vec<Move> {
    let at = dice.place_in(Repo::Llvm);
    let edit = Move::Edit(dice.edit(at, Part::Source));
    vec![edit, dice.upset_look(at, Some(Upset::Destdir))]
}

/// An edit that turns `Basic/multiply.test` red.
fn regression(dice: &mut Dice, at: Place) -> Move {
    let (edit, health) = (dice.edit(at, Part::Test), Health::Bad);
    Move::Edit(Edit { health, ..edit })
}

fn cure(dice: &mut Dice, at: Place) -> Move {
    let (edit, health) = (dice.edit(at, Part::Test), Health::Good);
    Move::Edit(Edit { health, ..edit })
}

fn lit_variables(dice: &mut Dice) -> Vec<Move> {
    let at = dice.place_in(Repo::Offload);
    let mut test = dice.suite_run(at);
    let both = ["Basic/add.test", "Basic/multiply.test"].as_slice();
    test.selection = Selection::Matching(dice.pick(&[both, &["Basic"]]));
    test.upset = Some(Upset::LitVariables(dice.pick(&[
        "LIT_FILTER=add",
        "LIT_FILTER_OUT=multiply",
        "LIT_OPTS='--filter-out multiply'",
        "LIT_OPTS='--max-tests 1 --order lexical'",
        "LIT_OPTS=--no-execute",
        "LIT_NUM_SHARDS=2 LIT_RUN_SHARD=1 LIT_OPTS='--order lexical'",
        "LIT_XFAIL=Basic/multiply.test",
    ])));
    vec![regression(dice, at), Move::Test(test), cure(dice, at)]
}

/// Two tests go red, and one is cured.
fn failed(dice: &mut Dice) -> Vec<Move> {
    let at = dice.place_in(Repo::Offload);
    let (mut first, mut again) = (dice.suite_run(at), dice.suite_run(at));
    (first.selection, again.selection) = (Selection::Matching(&["Basic"]), Selection::Failed);
    let (other, again) = (Move::Edit(dice.edit(at, Part::NewTest)), Move::Test(again));
    if dice.one_in(2) {
        return vec![again];
    }
    let red = regression(dice, at);
    vec![red, other, Move::Test(first), cure(dice, at), again]
}

fn baseline(dice: &mut Dice) -> Vec<Move> {
    let at = dice.place_in(Repo::Offload);
    let record = match dice.model.baseline(at) {
        None => Record::Save,
        Some(_) => dice.pick(&[Record::Save, Record::AgainstBaseline]),
    };
    let test = Move::Test(Test {
        record,
        ..dice.suite_run(at)
    });
    if dice.one_in(3) {
        return vec![test];
    }
    vec![regression(dice, at), test, cure(dice, at)]
}

/// Takes a pull request, and again after a push, perhaps over work of the user's.
fn review(dice: &mut Dice) -> Vec<Move> {
    let (repo, suffix) = (
        dice.pick(&[Repo::Llvm, Repo::Offload]),
        Some(dice.pick(&['b', 'r', 'r'])),
    );
    let at = Place { repo, suffix };
    let take = |dice: &mut Dice| {
        Move::Review(Review {
            edit: dice.edit(at, Part::Source),
            is_forced: dice.one_in(2),
            kill: dice.one_in(8).then(|| dice.timed_kill(200)),
        })
    };
    let mut moves = vec![take(dice)];
    moves.extend(dice.one_in(3).then(|| dice.any_edit(at)));
    moves.extend(
        dice.one_in(4)
            .then(|| Move::Git(at, Git::Commit(dice.number()))),
    );
    moves.push(take(dice));
    moves.extend(
        dice.one_in(2)
            .then_some(Move::Remove(at, Removal::Careful, None)),
    );
    moves
}

fn against(dice: &mut Dice) -> Vec<Move> {
    let at = dice.place_in(Repo::Offload);
    let test = Test {
        record: Record::AgainstMain,
        ..dice.suite_run(at)
    };
    let mut moves = vec![regression(dice, at)];
    if dice.one_in(4) {
        let upset = Some(dice.timed_kill(1500));
        moves.push(Move::Test(Test {
            upset,
            ..test.clone()
        }));
    }
    moves.extend([Move::Test(test.clone()), cure(dice, at), Move::Test(test)]);
    moves
}

/// Kills a build, and sometimes takes back the edit that it was building.
fn kill(dice: &mut Dice) -> Vec<Move> {
    let (at, part) = (dice.place(), dice.compiled_part());
    let hook = Upset::KillAt(dice.pick(&["configure", "compile", "build", "build", "install"]));
    let kill = if dice.one_in(2) {
        hook
    } else {
        dice.timed_kill(300)
    };
    let mut moves = vec![
        Move::Edit(dice.edit(at, part)),
        dice.upset_look(at, Some(kill)),
    ];
    if dice.one_in(2) {
        moves.insert(0, Move::Copy(at, part));
        moves.push(Move::Restore(at, part, dice.pick(&[Time::Now, Time::Old])));
    }
    moves.push(dice.look(at));
    moves
}

/// Going back to the text that the build began with shows a poisoned cache.
fn edit_in_build(dice: &mut Dice) -> Vec<Move> {
    let (at, part) = (dice.place(), Part::Source);
    let moment = dice.weighted(&[
        (1, Moment::Configure),
        (3, Moment::BeforeCompile),
        (1, Moment::AroundCompile),
        (2, Moment::AfterCompile),
        (3, Moment::Link),
        (1, Moment::Install),
    ]);
    let time = dice.weighted(&[(2, Time::Now), (1, Time::Old)]);
    let (first, second) = (dice.edit(at, part), dice.edit(at, part));
    let upset = Upset::Edit(moment, Edit { time, ..second });
    let mut moves = vec![Move::Edit(first), dice.upset_look(at, Some(upset))];
    if dice.one_in(2) {
        moves.push(Move::Edit(first));
    }
    moves.push(dice.look(at));
    moves
}
