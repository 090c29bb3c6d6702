//! Finds the outputs that were made from something other than what is on disk.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::SystemTime;

use camino::{Utf8Path, Utf8PathBuf};

use super::graph::{Edge, Graph, MANIFEST};
use super::new_files::{self, NewFiles};
use super::ninja_log::{self, Command};
use super::record::{NinjaFiles, Product, Record, Source};
use crate::cache::RECACHE_SUFFIX;
use crate::fingerprint::{Fingerprint, Status, Statuses, Time, modified};
use crate::{Changes, Result, Tree, always_run, cmake_cache};

/// A run of CMake or Ninja that has just ended, with the time it began at.
#[derive(Clone, Copy)]
pub(crate) enum After {
    Nothing,
    Configure(Time),
    Build(Time),
}

/// What differs between a tree's record and the disk.
#[derive(Clone, Debug, Default)]
pub(crate) struct Review {
    /// The files for whose sake something must be made again.
    pub(super) causes: BTreeSet<Utf8PathBuf>,
    outputs: HashSet<String>,
    /// Those of `outputs` that a new header reaches, which ccache would miss.
    uncacheable: Vec<String>,
    /// `None` when the old one still holds.
    record: Option<Record>,
}

/// When an edge's outputs were made.
#[derive(Clone, Copy)]
struct Making {
    /// The command began no earlier than this.
    start: Time,
    precedes_record: bool,
}

/// A source that the record cannot vouch for.
#[derive(Clone, Copy)]
struct Doubt {
    changed: Time,
    /// Whether it has its recorded content, if any is recorded.
    is_as_recorded: Option<bool>,
}

impl Doubt {
    fn spoils(self, making: Making) -> bool {
        match self.is_as_recorded {
            Some(same) if making.precedes_record => !same,
            // The command may have read what was there in between.
            _ => self.changed >= making.start,
        }
    }
}

impl Review {
    /// Writes nothing.
    pub(super) fn of(tree: &Tree, old: &Record, after: After) -> Result<Self> {
        let (dir, mut review) = (tree.dir(), Self::default());
        if old.is_current(dir) {
            return Ok(review);
        }
        let mut record = Record {
            ninja: NinjaFiles::of(dir),
            ..Record::default()
        };
        if old.ninja.manifest == record.ninja.manifest {
            record.settling = old.settling.clone();
        }
        let (graph, commands) = (Graph::read(dir)?, ninja_log::commands(dir)?);
        let when = |edge| making(dir, edge, &commands, [&old.ninja, &record.ninja], after);
        let made = Vec::from_iter(
            graph
                .edges
                .iter()
                .filter_map(|edge| Some((edge, when(edge)?))),
        );

        let compiles = Vec::from_iter(made.iter().map(|it| it.0).filter(|edge| edge.searches));
        let directories = new_files::directories(tree, &graph, &compiles);
        let paths = Vec::from_iter(graph.sources.iter().chain(&directories).map(AsRef::as_ref));
        let statuses = Statuses::settled(dir, &paths);
        record.latest_change = statuses.iter().map(|it| it.changed).max().unwrap_or(0);
        let (of_sources, of_directories) = statuses.split_at(graph.sources.len());

        let mut doubts = Vec::new();
        for (path, status) in graph.sources.iter().zip(of_sources) {
            let (source, doubt) = examine(path, status, old);
            record.sources.insert(path.to_string(), source);
            doubts.push(doubt);
        }
        let mut new_files = NewFiles::new(tree, &graph);
        for (path, status) in directories.iter().zip(of_directories) {
            let before = old.directories.get(path.as_str());
            if !before.is_some_and(|before| old.is_untouched(before, status)) {
                new_files.look_in(path, |file| !old.sources.contains_key(file.as_str()));
            }
            record
                .directories
                .insert(path.to_string(), status.fingerprint.clone());
        }

        for &(edge, making) in &made {
            let spoils = |&&id: &&usize| doubts[id].is_some_and(|doubt| doubt.spoils(making));
            let spoilers = edge.inputs.iter().filter(spoils);
            let mut causes = Vec::from_iter(spoilers.map(|&id| &*graph.sources[id]));
            if is_manifest(edge) {
                // CMake may have listed a directory to find its sources.
                causes.extend(new_files.beside_sources(&compiles, making.start));
                let named = compiles.iter().filter_map(|edge| edge.inputs.first());
                let gone = named
                    .filter(|&&id| doubts[id].is_some() && of_sources[id].fingerprint.is_missing());
                causes.extend(gone.map(|&id| &*graph.sources[id]));
            } else if let hiding @ [_, ..] = &*new_files.hiding_inputs(edge, making.start) {
                causes.extend(hiding);
                review.uncacheable.extend(edge.outputs.iter().cloned());
            }
            if !causes.is_empty() {
                review.outputs.extend(edge.outputs.iter().cloned());
                review.causes.extend(causes.into_iter().map(Into::into));
            }
        }
        for &(edge, _) in made.iter().filter(|it| !is_manifest(it.0)) {
            record.products.extend(products(dir, edge, &commands));
        }
        let outputs = made
            .iter()
            .flat_map(|it| &it.0.outputs)
            .map(|it| dir.join(it));
        let outside = outputs.filter(|path| !path.starts_with(dir) || path.as_str().contains(".."));
        let with_fingerprint = |path: Utf8PathBuf| (path.to_string(), Fingerprint::of(&path));
        record.generated = (outside.chain(graph.generated.iter().cloned()))
            .map(with_fingerprint)
            .collect();
        // One command may finish off what another made.
        if !matches!(after, After::Build(_)) {
            review.find_replaced(dir, old, &record);
        }
        let may_hold = !old.built.is_empty() && old.ninja.manifest == record.ninja.manifest;
        if may_hold && review.outputs.is_empty() && old.files_are_unchanged(dir) {
            record.built = old.built.clone();
        }
        review.record = Some(record);
        Ok(review)
    }

    /// Ninja trusts any output that is newer than its inputs, whoever wrote it.
    fn find_replaced(&mut self, dir: &Utf8Path, old: &Record, now: &Record) {
        for (name, product) in &now.products {
            if (old.products.get(name)).is_some_and(|old| product.replaces(old)) {
                self.outputs.insert(name.clone());
                self.causes.insert(dir.join(name));
            }
        }
    }

    pub(crate) fn changes(&self) -> Changes {
        self.causes.iter().cloned().collect()
    }

    /// Applies a review that was made for a plan, unless CMake or Ninja has run
    /// since. A later edit is left for the next review to find.
    pub(crate) fn apply_if_timely(&self, dir: &Utf8Path) -> Result<()> {
        if (self.record.as_ref()).is_some_and(|it| it.ninja == NinjaFiles::of(dir)) {
            self.clone().apply(dir)?;
        }
        Ok(())
    }

    /// Has Ninja make the spoilt outputs again whenever it next runs, and only
    /// then stores the new record, which it returns.
    pub(super) fn apply(&mut self, dir: &Utf8Path) -> Result<Option<Record>> {
        let Some(mut record) = self.record.take() else {
            return Ok(None);
        };
        for object in &self.uncacheable {
            fs_err::write(dir.join(format!("{object}{RECACHE_SUFFIX}")), "")?;
        }
        if self.outputs.remove(MANIFEST) {
            // Ninja runs CMake when the cache is newer than the manifest.
            let cache = fs_err::OpenOptions::new()
                .append(true)
                .open(dir.join(cmake_cache::FILE))?;
            cache.file().set_modified(SystemTime::now())?;
        }
        if !self.outputs.is_empty() {
            ninja_log::forget(dir, &self.outputs)?;
            record.ninja = NinjaFiles::of(dir);
        }
        record.write(dir)?;
        Ok(Some(record))
    }
}

fn is_manifest(edge: &Edge) -> bool {
    edge.outputs.iter().any(|output| output == MANIFEST)
}

/// Leaves out what is generated among the sources, where an edit may be work.
fn products(
    dir: &Utf8Path,
    edge: &Edge,
    commands: &HashMap<String, Command>,
) -> impl Iterator<Item = (String, Product)> {
    let is_inside = |name: &&String| Utf8Path::new(name).is_relative() && !name.starts_with("..");
    edge.outputs.iter().filter(is_inside).filter_map(|name| {
        let product = Product::of(&dir.join(name), commands.get(name)?.span)?;
        Some((name.clone(), product))
    })
}

fn examine(path: &Utf8Path, now: &Status, record: &Record) -> (Source, Option<Doubt>) {
    let old = record.sources.get(path.as_str());
    if let Some(old) = old.filter(|old| record.is_untouched(&old.fingerprint, now)) {
        return (old.clone(), None);
    }
    let source = Source::read(path, &now.fingerprint);
    if always_run::touches(path) && old.is_none_or(|old| source.has_content_of(old)) {
        return (source, None);
    }
    let is_undated =
        now.fingerprint.is_missing() || (old.is_some() && now.changed <= record.latest_change);
    let doubt = Doubt {
        changed: if is_undated { Time::MAX } else { now.changed },
        is_as_recorded: old.map(|old| source.has_content_of(old)),
    };
    (source, Some(doubt))
}

/// `None` for an edge that Ninja is going to run in any case.
fn making(
    dir: &Utf8Path,
    edge: &Edge,
    commands: &HashMap<String, Command>,
    [recorded, now]: [&NinjaFiles; 2],
    after: After,
) -> Option<Making> {
    let (output, is_manifest) = (edge.outputs.first()?, is_manifest(edge));
    let command = commands
        .get(output)
        .copied()
        .or(is_manifest.then(Command::default))?;
    let paths = edge.outputs.iter().map(|output| dir.join(output));
    let files = paths.flat_map(|path| [path.symlink_metadata(), path.metadata()]);
    let written = files.flatten().map(|file| modified(&file)).max()?;
    // The command found its output right as it was, at some time from this on.
    if command.logged_time > written {
        let checked = command.logged_time.saturating_add(1);
        return Some(Making {
            start: match after {
                After::Build(began) => began.min(checked),
                _ => checked,
            },
            precedes_record: recorded.log == now.log,
        });
    }
    let start = match after {
        After::Configure(began) if is_manifest => began,
        After::Build(began) if written >= began => began.max(written - command.duration),
        _ => written - command.duration,
    };
    let precedes_record = match is_manifest {
        true => recorded.manifest == now.manifest,
        false => recorded.log == now.log || written < recorded.log_time,
    };
    Some(Making {
        start,
        precedes_record,
    })
}
