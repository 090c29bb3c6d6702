//! `hd ls` and `hd info` among many worktrees.

use hd_testkit::{Repo, Sample, hd};

use crate::timing::{Work, medians, programs, report};

const ROUNDS: usize = 41;
const MOST_MEGABYTES: f64 = 20.0;

pub fn measure() {
    let (hundred, thousand) = (with_worktrees(100), with_worktrees(1000));
    let git = |repo| {
        let git = hundred.run("git", hundred.checkout(repo));
        git.args(["worktree", "list"])
    };
    let times = ["ls", "info"].map(|command| {
        let works = |sample: &Sample| {
            let run = |program| sample.run(program, sample.checkout(Repo::Offload));
            programs().map(|program| Work::of([run(program).arg(command)]))
        };
        let ([few, released_few], [many, released_many]) = (works(&hundred), works(&thousand));
        let git = Work::of(Repo::ALL.map(git));
        (
            command,
            medians(ROUNDS, [git, few, released_few, many, released_many]),
        )
    });

    println!("100 worktrees (target: no slower than `git worktree list`, under 20 MB)");
    for (command, [git, few, released, ..]) in times {
        let [size, released_size] = programs().map(|it| peak_megabytes(&hundred, &it, command));
        let figure = format!(
            "{few:.1} ms in {size:.1} MB; git {git:.1} ms; release {released:.1} ms in {released_size:.1} MB"
        );
        report(
            &format!("hd {command}"),
            &figure,
            few <= git && size < MOST_MEGABYTES,
        );
    }
    println!("1,000 worktrees (target: at most 12 times as long as 100)");
    for (command, [_, few, _, many, released]) in times {
        let ratio = many / few;
        let figure = format!("{many:.1} ms, {ratio:.1} times as long; release {released:.1} ms");
        report(&format!("hd {command}"), &figure, ratio <= 12.0);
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

fn peak_megabytes(sample: &Sample, program: &str, command: &str) -> f64 {
    // Most of the peak is the program's own file, and how much of that the system
    // maps depends on what wrote it. So each is measured as a new copy.
    let copy = sample.dir().join("measured");
    let _ = fs_err::remove_file(&copy);
    fs_err::copy(program, &copy).unwrap();
    let time = sample.run("time", sample.checkout(Repo::Offload));
    let ran = time.args(["-f%M", copy.as_str(), command]).ok();
    let kibibytes: f64 = ran.stderr.lines().last().unwrap().parse().unwrap();
    kibibytes * 1024.0 / 1e6
}
