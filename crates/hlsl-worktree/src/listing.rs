//! Finds every worktree of a workspace, and judges its links.

use std::collections::{HashMap, HashSet};

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::{Environment, canonicalize, resolve_path};

use crate::bare::Bare;
use crate::discover::STATE_DIR;
use crate::links::{self, Links};
use crate::{Breakage, Kind, Worktree};

/// The worktrees of the workspace at `root`, in listing order.
pub(crate) fn list(root: &Utf8Path, env: &Environment) -> Vec<Worktree> {
    let mut listing = Listing {
        root,
        state_dir: resolve_path(&root.join(STATE_DIR)),
        env,
        found: HashMap::new(),
        repositories: HashSet::new(),
        unlinked: Vec::new(),
    };
    let mut named: Vec<(Utf8PathBuf, Kind)> = links::subdirectories(root)
        .into_iter()
        .filter_map(|dir| Kind::of_name(dir.file_name()?).map(|kind| (dir, kind)))
        .collect();
    // Root checkouts come first, and account for most of their siblings.
    named.sort_unstable_by(|(left, _), (right, _)| left.as_str().cmp(right.as_str()));
    for (dir, kind) in &named {
        listing.add_named(*kind, dir);
    }
    let has_root = |kind| {
        listing
            .found
            .values()
            .any(|it| it.kind == kind && it.is_root)
    };
    let rootless = Kind::ALL.into_iter().filter(|&kind| !has_root(kind));
    let bare = Vec::from_iter(rootless.filter_map(|kind| Some((kind, Bare::find(root, kind)?))));
    for (kind, bare) in &bare {
        listing.add_repository(*kind, &bare.git_dir);
    }
    for record in std::mem::take(&mut listing.unlinked) {
        listing.add_unlinked(record, &named);
    }
    for (kind, bare) in &bare {
        // A moved one in the usual place has only now been recognised.
        if !listing
            .found
            .values()
            .any(|it| it.kind == *kind && it.is_root)
            && let Some(worktree) = bare.root_among(listing.found.values_mut(), env)
        {
            worktree.is_root = true;
        }
    }
    let mut worktrees: Vec<Worktree> = listing.found.into_values().collect();
    worktrees.sort_unstable_by(|left, right| order(left).cmp(&order(right)));
    worktrees
}

fn order(worktree: &Worktree) -> (Kind, bool, &str, &str) {
    let Worktree {
        kind, name, path, ..
    } = worktree;
    (*kind, !worktree.is_root, name, path.as_str())
}

struct Listing<'a> {
    root: &'a Utf8Path,
    state_dir: Utf8PathBuf,
    env: &'a Environment,
    found: HashMap<Utf8PathBuf, Worktree>,
    /// The common directories whose worktrees have been read.
    repositories: HashSet<Utf8PathBuf>,
    unlinked: Vec<Record>,
}

/// What a repository remembers of one linked worktree.
struct Record {
    kind: Kind,
    path: Utf8PathBuf,
    links: Links,
}

impl Listing<'_> {
    /// Adds a directory that is named after a repository, and the rest of that
    /// repository's worktrees.
    fn add_named(&mut self, kind: Kind, dir: &Utf8Path) {
        if self.found.contains_key(dir) {
            return;
        }
        let Ok(path) = canonicalize(dir) else { return };
        let Some(links) = Links::of(&path) else {
            return;
        };
        let name = dir.file_name().unwrap_or_default();
        let is_root = name == kind.directory();
        let recognised = kind.is_at(&path);
        if links.mutual && (recognised || is_root) {
            self.add_repository(kind, &links.common_dir);
        }
        let is_alias = !is_root && self.found.get(&path).is_some_and(Worktree::is_root);
        if recognised && !is_alias {
            // A symlink gives its own name to the checkout that it leads to.
            let worktree = Worktree {
                name: name.into(),
                is_root,
                ..Worktree::new(kind, path, links, self.env)
            };
            self.found.insert(worktree.path.clone(), worktree);
        }
    }

    fn add_repository(&mut self, kind: Kind, common_dir: &Utf8Path) {
        if !self.repositories.insert(common_dir.into()) {
            return;
        }
        if let Some(main) = links::main_checkout(common_dir)
            && let Some(links) = Links::of(&main)
            && kind.is_at(&main)
        {
            self.add(Worktree::new(kind, main, links, self.env));
        }
        for git_dir in links::registrations(common_dir) {
            let Some(path) = links::back_link(&git_dir) else {
                continue;
            };
            let mutual = links::forward_link(&path)
                .is_some_and(|named| named == git_dir || resolve_path(&named) == git_dir);
            let links = Links {
                git_dir,
                common_dir: common_dir.into(),
                mutual,
            };
            if mutual {
                self.add(Worktree::new(kind, path, links, self.env));
            } else {
                self.unlinked.push(Record { kind, path, links });
            }
        }
    }

    /// Adds a worktree whose recorded place does not link back.
    fn add_unlinked(&mut self, record: Record, named: &[(Utf8PathBuf, Kind)]) {
        let (path, breakage) = match self.new_place(&record, named) {
            Some(path) => (path, Breakage::Relocated),
            // In a copied workspace, this is the original's worktree.
            None if record.path.join(".git").exists() => return,
            None if record.path.iter().any(|part| part == STATE_DIR) => return,
            // Only its `.git` file is gone.
            None if record.path.starts_with(self.root) && record.kind.is_at(&record.path) => {
                (record.path, Breakage::Relocated)
            }
            None => (record.path, Breakage::Deleted),
        };
        let links = Links {
            mutual: true,
            ..record.links
        };
        let is_root = self.found.remove(&path).is_some_and(|old| old.is_root);
        self.add(Worktree {
            breakage: Some(breakage),
            is_root,
            ..Worktree::new(record.kind, path, links, self.env)
        });
    }

    /// Where a recorded worktree is now: at the same place under a new root,
    /// renamed in the root, or where it was while its repository moved.
    fn new_place(&self, record: &Record, named: &[(Utf8PathBuf, Kind)]) -> Option<Utf8PathBuf> {
        let tails = record.path.ancestors().skip(1);
        let tails = tails.filter_map(|old_root| record.path.strip_prefix(old_root).ok());
        let siblings = named.iter().filter(|(dir, kind)| {
            let is_stray = |worktree: &Worktree| worktree.breakage.is_some();
            *kind == record.kind && self.found.get(dir).is_some_and(is_stray)
        });
        let same_record = |links: &Links| {
            !links.mutual && links.git_dir.file_name() == record.links.git_dir.file_name()
        };
        tails
            .map(|tail| self.root.join(tail))
            .chain(siblings.map(|(dir, _)| dir.clone()))
            .chain([record.path.clone()])
            .filter_map(|dir| canonicalize(dir).ok())
            .find(|dir| Links::of(dir).as_ref().is_some_and(same_record) && record.kind.is_at(dir))
    }

    fn add(&mut self, worktree: Worktree) {
        if !worktree.path.starts_with(&self.state_dir) {
            self.found.entry(worktree.path.clone()).or_insert(worktree);
        }
    }
}
