//! A bisection's checkouts, in which the user has looked for the cause.

use camino::Utf8PathBuf;
use hd_testkit::{Point, Repo, Sample, write};
use hlsl_worktree::{Kind, Workspace};

use crate::commits::{MAKERS, SIDE, leave_behind};
use crate::{NESTED, run, sh};

const BISECT: &str = "bisect dxc --good HEAD~2 -- build dxc";

/// A DXC whose last two commits are on no branch, and do not build.
fn broken() -> (Sample, Utf8PathBuf) {
    let sample = Sample::new();
    let dxc = sample.add_worktree(Repo::Dxc, "fix");
    sample.git(&dxc, ["switch", "--detach"]);
    sample.set_buildable(&dxc, false);
    sample.commit_all(&dxc, "Break it");
    sample.commit(&dxc, "NEWS", "later");
    (sample, dxc)
}

/// The scratch checkout as an interruption leaves it.
fn interrupted(sample: &Sample, dxc: &Utf8PathBuf) -> Utf8PathBuf {
    let workspace = Workspace::open(sample.root(), sample.env()).unwrap();
    let dxc = workspace.at(dxc).unwrap();
    let head = dxc.head(sample.env()).unwrap();
    let scratch = workspace.scratch(Kind::Dxc, dxc);
    scratch.check_out(dxc, &head).unwrap().path().into()
}

#[test]
fn neither_a_reset_nor_a_restart_takes_commits_or_clones() {
    let (sample, dxc) = broken();
    let scratch = interrupted(&sample, &dxc);
    let assert_refused = |cause: &str| {
        for command in ["bisect --reset --dry-run", "bisect --reset", BISECT] {
            run(&sample, &dxc, command).exits(2).says(cause);
        }
    };
    sh(&sample, &scratch, &format!("save base; {SIDE}"));
    for (number, maker) in MAKERS.iter().enumerate() {
        let commit = sh(&sample, &scratch, &leave_behind(maker));
        assert_refused(&format!("branch NAME {commit}"));
        sample.git(&scratch, ["branch", &format!("kept{number}"), &commit]);
    }
    for clone in ["build/deep/mine", "../mine"] {
        sample.git(&scratch, ["init", clone]);
        assert_refused("another checkout");
        fs_err::remove_dir_all(scratch.join(clone)).unwrap();
    }
    sh(&sample, &scratch.join(NESTED), "echo a >a; git stash -qu");
    assert_refused(NESTED);
    sample.git(scratch.join(NESTED), ["stash", "drop"]);
    run(&sample, &dxc, "bisect --reset").ok();
    assert!(!scratch.exists());
}

#[test]
fn the_commits_that_were_searched_are_no_obstacle() {
    let (sample, dxc) = broken();
    let scratch = interrupted(&sample, &dxc);
    // The release kept no list of them.
    fs_err::remove_file(scratch.with_file_name("dxc.visited")).unwrap();
    write(scratch.join("NEWS"), "edited");
    run(&sample, &dxc, BISECT).ok().never_says("would be lost");
    assert!(!scratch.exists());
}

#[test]
fn the_end_of_a_search_gives_its_answer_and_keeps_the_commit() {
    let (sample, dxc) = broken();
    let scratch = interrupted(&sample, &dxc);
    let commit = format!("git -C '{scratch}' commit -q --allow-empty -m mine");
    sample.hook(Point::Configure, &commit);
    let culprit = sample.git(&dxc, ["rev-parse", "HEAD~"]);
    run(&sample, &dxc, BISECT)
        .ok()
        .says(&culprit[..12])
        .says("left behind");
    assert_eq!(sample.git(&scratch, ["log", "-1", "--format=%s"]), "mine");
}
