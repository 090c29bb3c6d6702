//! What the user has told `hd`: which worktrees there are, what each is meant to
//! build against, and how its tests last did. It shares no code with `hd`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Repo, read};

pub const REPOS: [Repo; 3] = [Repo::Llvm, Repo::Dxc, Repo::Offload];

/// A directory of the workspace. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub repo: Repo,
    /// None for the root checkout.
    pub suffix: Option<char>,
}

impl Place {
    pub fn root(repo: Repo) -> Self {
        Self { repo, suffix: None }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.repo.directory())?;
        self.suffix.map_or(Ok(()), |suffix| write!(f, ".{suffix}"))
    }
}

/// A suite's name and a test's path in it.
pub type TestName = (&'static str, String);

#[derive(Debug)]
pub struct Worktree {
    /// Stays through a move, and is never given to a later worktree.
    pub id: usize,
    pub place: Place,
    /// By the name of the repository.
    pub pins: BTreeMap<&'static str, Pin>,
    pub history: BTreeMap<TestName, LastResult>,
    /// Whether it may be alone in holding a commit, so that `hd rm` may refuse.
    pub has_private_commits: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Pin {
    pub id: usize,
    /// Once either end has moved, `hd` may refuse, though never choose another.
    pub moved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastResult {
    Green,
    Red,
    /// A disturbed run may or may not have recorded it.
    Unknown,
}

/// A run that `--save` named.
#[derive(Debug)]
pub struct Baseline {
    pub owner: usize,
    pub reds: BTreeSet<TestName>,
}

#[derive(Debug)]
pub struct Model {
    root: Utf8PathBuf,
    pub worktrees: Vec<Worktree>,
    /// Oldest first. All have the same name.
    pub baselines: Vec<Baseline>,
    made: usize,
}

impl Model {
    pub fn new(root: &Utf8Path) -> Self {
        let mut model = Self {
            root: root.into(),
            worktrees: Vec::new(),
            baselines: Vec::new(),
            made: 0,
        };
        for repo in REPOS {
            model.add(Place::root(repo));
        }
        model
    }

    pub fn add(&mut self, place: Place) {
        self.made += 1;
        self.worktrees.push(Worktree {
            id: self.made,
            place,
            pins: BTreeMap::new(),
            history: BTreeMap::new(),
            has_private_commits: false,
        });
    }

    pub fn path(&self, place: Place) -> Utf8PathBuf {
        self.root.join(place.to_string())
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.worktrees.iter().map(|worktree| worktree.place)
    }

    pub fn has(&self, place: Place) -> bool {
        self.places().any(|other| other == place)
    }

    pub fn at(&self, place: Place) -> &Worktree {
        self.worktrees.iter().find(|it| it.place == place).unwrap()
    }

    pub fn at_mut(&mut self, place: Place) -> &mut Worktree {
        let mut worktrees = self.worktrees.iter_mut();
        worktrees.find(|it| it.place == place).unwrap()
    }

    pub fn pin(&mut self, owner: Place, to: Place) {
        let id = self.at(to).id;
        let pins = &mut self.at_mut(owner).pins;
        pins.insert(to.repo.name(), Pin { id, moved: false });
    }

    pub fn rename(&mut self, from: Place, to: Place) {
        let id = self.at(from).id;
        self.at_mut(from).place = to;
        for worktree in &mut self.worktrees {
            for pin in worktree.pins.values_mut() {
                pin.moved |= worktree.id == id || pin.id == id;
            }
        }
    }

    /// None when it is detached.
    pub fn branch(&self, place: Place) -> Option<String> {
        let path = self.path(place);
        let link = read(path.join(".git"));
        let git_dir = path.join(link.trim_end().strip_prefix("gitdir: ").unwrap());
        let head = read(git_dir.join("HEAD"));
        Some(head.trim_end().strip_prefix("ref: refs/heads/")?.into())
    }

    /// The worktree of `repo` that `owner` is meant to use: its pin, else the one
    /// on its branch, else the root's. None if the pinned one has been removed.
    pub fn partner(&self, owner: Place, repo: Repo) -> Option<Place> {
        if let Some(pin) = self.at(owner).pins.get(repo.name()) {
            return Some(self.worktrees.iter().find(|it| it.id == pin.id)?.place);
        }
        let branch = self.branch(owner);
        let pairs = |place: &Place| branch.is_some() && self.branch(*place) == branch;
        let mut candidates = self.places().filter(|place| place.repo == repo);
        Some(candidates.find(pairs).unwrap_or(Place::root(repo)))
    }

    /// These worktrees and all that they lead to. None if a pin on the way is broken.
    pub fn reach(&self, start: &[Place]) -> Option<Vec<Place>> {
        let (mut reached, mut pending) = (Vec::new(), start.to_vec());
        while let Some(place) = pending.pop() {
            if !reached.contains(&place) {
                reached.push(place);
                for repo in REPOS.into_iter().filter(|repo| *repo != place.repo) {
                    pending.push(self.partner(place, repo)?);
                }
            }
        }
        Some(reached)
    }

    /// The worktree's own, else the newest. None also if that one's worktree has
    /// been removed, which may or may not take the name with it.
    pub fn baseline(&self, place: Place) -> Option<&Baseline> {
        let id = self.at(place).id;
        let own = self.baselines.iter().rfind(|saved| saved.owner == id);
        let found = own.or(self.baselines.last())?;
        let lives = self.worktrees.iter().any(|it| it.id == found.owner);
        lives.then_some(found)
    }
}
