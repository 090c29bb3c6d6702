//! New files that change a build although Ninja has never heard of them: a
//! header that hides another, and a source that CMake would find by a pattern.

use std::collections::{BTreeSet, HashMap, HashSet};

use camino::{Utf8Path, Utf8PathBuf};

use super::graph::{Edge, Graph};
use crate::fingerprint::{Statuses, Time};
use crate::{Tree, watch};

/// The directories of the checkouts that `compiles` search, and all below them.
pub(super) fn directories(tree: &Tree, graph: &Graph, compiles: &[&Edge]) -> BTreeSet<Utf8PathBuf> {
    let mut is_read = vec![false; graph.sources.len()];
    for &id in compiles.iter().flat_map(|edge| &edge.inputs) {
        is_read[id] = true;
    }
    let read = graph.sources.iter().zip(is_read).filter(|it| it.1);
    let mut searched: HashSet<_> = read
        .filter_map(|(path, _)| Some(path.parent()?.into()))
        .collect();
    searched.extend(compiles.iter().flat_map(|edge| graph.include_dirs(edge)));

    let projects = projects(tree, graph);
    let mut found = BTreeSet::new();
    // In order, so that a directory comes before those that it holds.
    for top in BTreeSet::<Utf8PathBuf>::from_iter(searched) {
        if is_within(&projects, &top) && !top.starts_with(tree.dir()) && !found.contains(&top) {
            found.extend(watch::walk(&top).filter(|it| it.1.is_dir()).map(|it| it.0));
            found.insert(top);
        }
    }
    found
}

/// The checkout, and the other directories that CMake was pointed at.
fn projects<'a>(tree: &'a Tree, graph: &'a Graph) -> HashSet<&'a Utf8Path> {
    let lists = graph
        .sources
        .iter()
        .filter(|path| path.ends_with("CMakeLists.txt"));
    lists
        .filter_map(|path| path.parent())
        .chain([tree.checkout()])
        .collect()
}

fn is_within(projects: &HashSet<&Utf8Path>, path: &Utf8Path) -> bool {
    path.ancestors().any(|dir| projects.contains(dir))
}

/// The files that may be new, each with the time of its last change.
pub(super) struct NewFiles<'a> {
    graph: &'a Graph,
    projects: HashSet<&'a Utf8Path>,
    statuses: Statuses<'a>,
    by_name: HashMap<&'a str, Vec<usize>>,
    files: Vec<(Utf8PathBuf, Time)>,
    /// From a source to those of `files` that have its name.
    namesakes: HashMap<usize, Vec<usize>>,
    latest_namesake: Time,
}

impl<'a> NewFiles<'a> {
    pub(super) fn new(tree: &'a Tree, graph: &'a Graph) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (id, source) in graph.sources.iter().enumerate() {
            by_name
                .entry(source.file_name().unwrap_or_default())
                .or_default()
                .push(id);
        }
        Self {
            graph,
            projects: projects(tree, graph),
            statuses: Statuses::new(tree.dir()),
            by_name,
            files: Vec::new(),
            namesakes: HashMap::new(),
            latest_namesake: 0,
        }
    }

    pub(super) fn look_in(&mut self, dir: &Utf8Path, may_be_new: impl Fn(&Utf8Path) -> bool) {
        for entry in dir.read_dir_utf8().into_iter().flatten().flatten() {
            let (path, name) = (entry.path(), entry.file_name());
            if watch::is_litter(name) || !may_be_new(path) || path.is_dir() {
                continue;
            }
            let changed = self.statuses.of(path).changed;
            let same_name = self.by_name.get(name).into_iter().flatten();
            for &id in same_name.filter(|&&id| self.graph.sources[id] != path) {
                self.namesakes.entry(id).or_default().push(self.files.len());
                self.latest_namesake = self.latest_namesake.max(changed);
            }
            self.files.push((path.into(), changed));
        }
    }

    /// Those from `since` on that the manifest lacks, though it has their like.
    pub(super) fn beside_sources(&self, compiles: &[&Edge], since: Time) -> Vec<&Utf8Path> {
        fn sort(path: &Utf8Path) -> (Option<&Utf8Path>, Option<&str>) {
            (path.parent(), path.extension())
        }
        let sources = &self.graph.sources;
        let compiled = compiles.iter().filter_map(|edge| edge.inputs.first());
        let sorts: HashSet<_> = compiled.map(|&id| sort(&sources[id])).collect();
        let known: HashSet<_> = sources.iter().collect();
        let new = self.files.iter().filter(|(path, changed)| {
            *changed >= since && sorts.contains(&sort(path)) && !known.contains(path)
        });
        new.map(|(path, _)| path.as_path()).collect()
    }

    /// Those from `since` on that `edge` might find before one of its headers.
    pub(super) fn hiding_inputs(&self, edge: &Edge, since: Time) -> Vec<&Utf8Path> {
        if !edge.searches || self.latest_namesake < since {
            return Vec::new();
        }
        let inputs = || edge.inputs.iter().map(|&id| &self.graph.sources[id]);
        let mut hiding = Vec::new();
        for id in &edge.inputs {
            for &file in self.namesakes.get(id).into_iter().flatten() {
                let (header, (new, changed)) = (&self.graph.sources[*id], &self.files[file]);
                if *changed < since || inputs().any(|input| input == new) {
                    continue;
                }
                let include_dirs = self.graph.include_dirs(edge);
                let is_listed = |dir: &Utf8Path| include_dirs.iter().any(|listed| listed == dir);
                // Each pair of directories from which one `#include` reaches the two.
                let pairs = header.ancestors().zip(new.ancestors());
                let mut pairs = pairs
                    .take_while(|(old, new)| old.file_name() == new.file_name())
                    .filter_map(|(old, new)| old.parent().zip(new.parent()));
                let may_hide = pairs.any(|(old, new)| {
                    (is_listed(old) || !is_within(&self.projects, old))
                        && (is_listed(new) || inputs().any(|input| input.parent() == Some(new)))
                });
                hiding.extend(may_hide.then_some(new.as_path()));
            }
        }
        hiding
    }
}
