//! A long history to search, and proof that the search left the user's things alone.

use camino::Utf8PathBuf;
use hd_testkit::{Repo, Sample, Snapshot, write};

/// Adds `count` commits to an upstream, each made of what `change` does for
/// its number, and moves the checkout there at depth 2. Returns their ids
/// after that of the commit before them.
pub fn grow(
    sample: &Sample,
    repo: Repo,
    count: usize,
    change: impl Fn(usize, &Utf8PathBuf),
) -> Vec<String> {
    let (upstream, checkout) = (sample.upstream(repo), sample.checkout(repo));
    let mut ids = vec![sample.git(&upstream, ["rev-parse", "HEAD"])];
    for n in 1..=count {
        write(upstream.join("NEWS"), n.to_string());
        change(n, &upstream);
        ids.push(sample.commit_all(&upstream, &format!("Make change {n}")));
    }
    for command in [
        &["fetch", "-q", "--depth=2", "--no-tags", "origin", "main"][..],
        &["reset", "-q", "--hard", "FETCH_HEAD"],
        &["reflog", "expire", "--expire=now", "--all"],
        &["gc", "-q", "--prune=now"],
    ] {
        sample.git(&checkout, command);
    }
    assert_eq!(sample.git(&checkout, ["rev-list", "--count", "HEAD"]), "2");
    ids
}

/// The user's checkouts with their build trees, git's view of them, and the pins.
pub struct Untouched<'a> {
    sample: &'a Sample,
    git: Vec<String>,
    files: Vec<Snapshot>,
}

impl<'a> Untouched<'a> {
    pub fn of(sample: &'a Sample) -> Self {
        let pins = sample.root().join(".hlsl-dev/pins");
        let dirs = Repo::ALL.map(|repo| sample.checkout(repo)).into_iter();
        let dirs = dirs.chain(pins.exists().then_some(pins));
        let mut git = git_view(sample);
        git.retain(|entry| !entry.contains(".hlsl-dev/bisect"));
        Self {
            sample,
            git,
            files: dirs.map(Snapshot::of).collect(),
        }
    }

    #[track_caller]
    pub fn check(&self) {
        assert_eq!(git_view(self.sample), self.git);
        self.files.iter().for_each(Snapshot::assert_unchanged);
        let scratch = self.sample.root().join(".hlsl-dev/bisect");
        assert_eq!(scratch.read_dir().map_or(0, Iterator::count), 0);
    }
}

fn git_view(sample: &Sample) -> Vec<String> {
    let mut view = vec![sample.git_status(sample.root())];
    for checkout in Repo::ALL.map(|repo| sample.checkout(repo)) {
        view.push(sample.git_status(&checkout));
        view.push(sample.git(&checkout, ["show-ref", "--head"]));
        let worktrees = sample.git(&checkout, ["worktree", "list", "--porcelain"]);
        view.extend(worktrees.trim().split("\n\n").map(String::from));
    }
    view
}
