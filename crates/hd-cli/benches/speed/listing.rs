//! `hd ls` and `hd info` among many worktrees.

use hd_testkit::{Repo, Sample, hd};

use crate::timing::{Work, medians, report};

const ROUNDS: usize = 41;
const MOST_MEGABYTES: f64 = 20.0;

pub fn measure() {
    let (hundred, thousand) = (with_worktrees(100), with_worktrees(1000));
    let git = |repo| {
        let git = hundred.run("git", hundred.checkout(repo));
        git.args(["worktree", "list"])
    };
    let work =
        |sample: &Sample, command| Work::of([hd!(sample, sample.checkout(Repo::Offload), command)]);
    let times = ["ls", "info"].map(|command| {
        let git = Work::of(Repo::ALL.map(git));
        let works = [git, work(&hundred, command), work(&thousand, command)];
        (command, medians(ROUNDS, works))
    });

    println!("100 worktrees (target: no slower than `git worktree list`, under 20 MB)");
    for (command, [git, few, _]) in times {
        let megabytes = peak_megabytes(&hundred, command);
        let figure = format!("{few:.1} ms in {megabytes:.1} MB; git {git:.1} ms");
        let met = few <= git && megabytes < MOST_MEGABYTES;
        report(&format!("hd {command}"), &figure, met);
    }
    println!("1,000 worktrees (target: at most 12 times as long as 100)");
    for (command, [_, few, many]) in times {
        let figure = format!("{many:.1} ms, {:.1} times as long", many / few);
        report(&format!("hd {command}"), &figure, many <= 12.0 * few);
    }
}

/// A workspace in which the repositories share each branch name.
fn with_worktrees(count: usize) -> Sample {
    let sample = Sample::new();
    let repos = Repo::ALL.len();
    for number in repos..count {
        let branch = format!("change-{}", number / repos);
        sample.add_worktree(Repo::ALL[number % repos], &branch);
    }
    let listed = hd!(sample, sample.root(), "ls").json();
    assert_eq!(listed["worktrees"].as_array().unwrap().len(), count);
    sample
}

fn peak_megabytes(sample: &Sample, command: &str) -> f64 {
    let time = sample.run("time", sample.checkout(Repo::Offload));
    let ran = time.args(["-f%M", env!("CARGO_BIN_EXE_hd"), command]).ok();
    let kibibytes: f64 = ran.stderr.lines().last().unwrap().parse().unwrap();
    kibibytes * 1024.0 / 1e6
}
