//! The model must catch an `hd` that is wrong on purpose.

use std::time::Duration;

use camino::Utf8PathBuf;
use hd_testkit::{Repo, write_program};
use tempfile::TempDir;

use crate::fault::Kind;
use crate::model::Place;
use crate::moves::{Clean, Edit, Git, Health, Move, Record, Selection, Suite, Test, Time};
use crate::shell::Setup;
use crate::shrink::Failure;
use crate::sources::Part;
use crate::tally::Tally;
use crate::work::NESTED;

const REAL: &str = env!("CARGO_BIN_EXE_hd");

/// Plays moves against a script in `hd`'s place, in which `$real` is the real one.
/// The directory holds that script.
fn failure(liar: &str, moves: &[Move]) -> (Failure, TempDir) {
    let dir = TempDir::new().unwrap();
    let program = Utf8PathBuf::try_from(dir.path().join("hd")).unwrap();
    write_program(&program, &format!("real='{REAL}'\n{liar}"));
    let ccache = false;
    let failure = Failure::of(&Setup { program, ccache }, moves);
    (failure.expect("the model saw no fault"), dir)
}

fn edit(part: Part, health: Health) -> Move {
    Move::Edit(Edit {
        at: Place::root(Repo::Dxc),
        part,
        health,
        time: Time::Now,
        number: 1,
    })
}

fn test() -> Move {
    Move::Test(Test {
        at: Place::root(Repo::Dxc),
        suite: Suite::Own,
        selection: Selection::Matching(&[]),
        record: Record::Plain,
        with: None,
        upset: None,
    })
}

fn git(command: Git) -> Move {
    Move::Git(Place::root(Repo::Dxc), command)
}

fn clean() -> Move {
    Move::Clean(Place::root(Repo::Dxc), Clean::Tree, None)
}

/// The model names the lie, and its script tells the liar from the real `hd`.
#[track_caller]
fn assert_caught(liar: &str, moves: &[Move], kind: Kind) {
    let (failure, _dir) = failure(liar, moves);
    let script = failure.script();
    assert_eq!(failure.fault.kind, kind, "{script}");
    assert!(
        failure.script_fails_with(&failure.setup.program),
        "{script}"
    );
    assert!(!failure.script_fails_with(REAL.into()), "{script}");
}

#[test]
fn refusing_everything_is_a_fault() {
    assert_caught("exit 2", &[test()], Kind::NeedlessFailure);
    let mut tally = Tally::default();
    tally.moves.insert("test", 200);
    (tally.reds, tally.builds, tally.refusals) = (10, 10, 180);
    assert!(!tally.saw_enough());
    tally.greens = 1;
    assert!(tally.saw_enough());
}

#[test]
fn a_wrong_exit_status_is_caught() {
    assert_caught("exit 0", &[test()], Kind::TestsLeftOut);
    assert_caught("exit 101", &[clean()], Kind::Crash);
    let regressed = [edit(Part::Source, Health::Bad), test()];
    assert_caught(r#""$real" "$@"; true"#, &regressed, Kind::FalseGreen);
}

#[test]
fn an_old_program_is_caught() {
    let builds_once = r#"[ -e "$D/once" ] && set -- "$@" --no-build; : >"$D/once"; "$real" "$@""#;
    let relabelled = [test(), edit(Part::Header, Health::Good), test()];
    assert_caught(builds_once, &relabelled, Kind::Stale);
}

#[test]
fn a_program_of_another_worktree_is_caught() {
    let strays = r#"[ "$1" != lit ] || set -- lit "$2" --in DirectXShaderCompiler.a; "$real" "$@""#;
    let moves = [Move::New('a', vec![Repo::Dxc], None), test()];
    assert_caught(strays, &moves, Kind::WrongWorktree);
}

#[test]
fn a_lost_stash_is_caught() {
    let stashed = [edit(Part::Test, Health::Bad), git(Git::Stash(2)), clean()];
    let liar = "git -C DirectXShaderCompiler stash clear";
    assert_caught(liar, &stashed, Kind::LostCommit);
    let liar = format!("git -C DirectXShaderCompiler/{NESTED} stash clear");
    assert_caught(
        &liar,
        &[git(Git::NestedStash(1)), clean()],
        Kind::LostCommit,
    );
}

#[test]
fn a_failure_shrinks_to_the_moves_that_matter() {
    let moves = [
        edit(Part::Source, Health::Bad),
        git(Git::Commit(2)),
        clean(),
        git(Git::Switch("topic")),
        edit(Part::NewTest, Health::Good),
        git(Git::NestedCommit(3)),
        edit(Part::Test, Health::Bad),
        clean(),
        git(Git::Pop),
    ];
    let (long, _dir) = failure("git -C DirectXShaderCompiler clean -qf", &moves);
    assert_eq!(long.moves.len(), 8);
    let short = long.shrink(Duration::MAX);
    let names: Vec<_> = short.moves.iter().map(Move::name).collect();
    assert_eq!(names, ["edit", "clean"]);
    assert_eq!(short.fault.kind, Kind::LostFile);
    assert!(short.script_fails_with(&short.setup.program));
    assert!(!short.script_fails_with(REAL.into()));
}
