//! The library against real git repositories.

mod cancelling;
mod content;
mod history;
mod layouts;
mod listing;
mod merge_base;
mod new;
mod pull_requests;
mod remote_branches;
mod remove;
mod setup;
mod specs;
mod submodules;
mod update;

use std::cell::RefCell;

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Layout, Repo, Sample};
use hlsl_worktree::{Effect, Kind, Observer, Outcome, Plan, Result, Workspace, Worktree};

const NESTED: &str = "external/SPIRV-Headers";

#[derive(Default)]
struct Outcomes(RefCell<Vec<Outcome>>);

impl Observer for Outcomes {
    fn outcome(&self, outcome: &Outcome) {
        self.0.borrow_mut().push(outcome.clone());
    }
}

fn open(sample: &Sample) -> Workspace {
    Workspace::open(sample.root(), sample.env()).unwrap()
}

fn at(sample: &Sample, path: &Utf8Path) -> Worktree {
    open(sample).at(path).unwrap().clone()
}

fn names(workspace: &Workspace, kind: Kind) -> Vec<&str> {
    let worktrees = workspace.worktrees_of(kind).iter();
    worktrees.map(Worktree::name).collect()
}

/// Plans a change under the lock, and runs it.
fn apply(
    workspace: &Workspace,
    plan: impl FnOnce(&Workspace) -> Result<Plan>,
) -> Result<Vec<Outcome>> {
    let outcomes = Outcomes::default();
    let repo_lock = workspace.lock_repositories("a test", &outcomes)?;
    repo_lock.run(plan(repo_lock.workspace())?)?;
    drop(repo_lock);
    Ok(outcomes.0.into_inner())
}

fn reason_left(outcomes: &[Outcome], path: &Utf8Path) -> String {
    match outcomes.iter().find(|outcome| outcome.path == path) {
        Some(Outcome {
            effect: Effect::Unchanged { reason },
            ..
        }) => reason.clone(),
        other => panic!("{path} was not left alone: {other:?}"),
    }
}

fn head(sample: &Sample, checkout: &Utf8Path) -> String {
    sample.git(checkout, ["rev-parse", "HEAD"])
}

fn depth(sample: &Sample, checkout: &Utf8Path) -> usize {
    sample.git(checkout, ["rev-list", "HEAD"]).lines().count()
}

fn is_shallow(sample: &Sample, checkout: &Utf8Path) -> bool {
    sample.git(checkout, ["rev-parse", "--is-shallow-repository"]) == "true"
}

/// A workspace with one repository, and its checkout.
fn one_clone(layout: Layout, repo: Repo) -> (Sample, Utf8PathBuf) {
    let sample = Sample::builder().upstreams_only().build();
    sample.clone_as(layout, repo);
    let checkout = layout.checkout(&sample, repo);
    (sample, checkout)
}

/// Adds commits to the upstream's `main`, a minute apart. Returns them, oldest first.
fn grow(sample: &Sample, repo: Repo, count: u64) -> Vec<String> {
    let upstream = sample.upstream(repo);
    let last = sample.git(&upstream, ["log", "-1", "--format=%ct"]);
    let commit = |number: u64| {
        let date = format!("@{} +0000", last.parse::<u64>().unwrap() + 60 * number);
        let git = sample.run("git", &upstream).env("GIT_COMMITTER_DATE", date);
        git.args(["commit", "--allow-empty", "-m", "Go on"]).ok();
        head(sample, &upstream)
    };
    (1..=count).map(commit).collect()
}

fn nested_upstream(sample: &Sample) -> Utf8PathBuf {
    sample.dir().join("upstream/SPIRV-Headers")
}

/// Makes every URL unreachable, until it is called again.
fn toggle_network(sample: &Sample) {
    let [up, away] = ["upstream", "away"].map(|name| sample.dir().join(name));
    fs_err::rename(&up, &away)
        .or_else(|_| fs_err::rename(&away, &up))
        .unwrap();
}
