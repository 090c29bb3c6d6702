//! Which files each of Ninja's commands reads.

use std::collections::{HashMap, HashSet};

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};

use super::ninja_log::{Dependencies, read};
use crate::Result;
use crate::cache::DIRECTORY;

pub(crate) const MANIFEST: &str = "build.ninja";

/// One `build` statement.
#[derive(Default)]
pub(super) struct Edge {
    /// As Ninja's log spells them.
    pub outputs: Vec<String>,
    /// Indexes of [`Graph::sources`], those that the manifest names first.
    pub inputs: Vec<usize>,
    /// Whether the command itself reported what it read, as a compiler does.
    pub searches: bool,
    /// A compiler's `-I` options.
    include_options: String,
}

/// An edge as the manifest has it.
#[derive(Default)]
struct Statement {
    edge: Edge,
    is_phony: bool,
    inputs: Vec<String>,
}

pub(super) struct Graph {
    dir: Utf8PathBuf,
    /// Every input that lies outside the tree, and that no command makes.
    pub sources: Vec<Utf8PathBuf>,
    /// The inputs inside the tree that no command makes.
    pub generated: HashSet<Utf8PathBuf>,
    pub edges: Vec<Edge>,
}

impl Graph {
    /// Reads a manifest as CMake writes it: one file, with no continued lines.
    pub(super) fn read(dir: &Utf8Path) -> Result<Self> {
        let statements = statements(dir, &String::from_utf8_lossy(&read(&dir.join(MANIFEST))?))?;
        let (phony, real): (Vec<_>, Vec<_>) = statements.into_iter().partition(|it| it.is_phony);
        // CMake also declares its own inputs phony, so that one may go missing.
        let phony = phony.iter().filter(|alias| !alias.inputs.is_empty());
        let aliases: HashMap<&String, &[String]> = phony
            .flat_map(|alias| alias.edge.outputs.iter().map(|name| (name, &*alias.inputs)))
            .collect();
        let made: HashSet<String> = real.iter().flat_map(|it| it.edge.outputs.clone()).collect();

        let (mut sources, mut ids, mut generated) = (Vec::new(), HashMap::new(), HashSet::new());
        let mut source = |name: &str| {
            let path = (!made.contains(name)).then(|| locate(dir, name))?;
            if path.starts_with(dir) {
                generated.insert(path);
                return None;
            }
            Some(*ids.entry(path).or_insert_with_key(|path| {
                sources.push(path.clone());
                sources.len() - 1
            }))
        };
        let reported = Dependencies::read(dir)?;
        let reported_sources = Vec::from_iter(reported.paths.iter().map(|name| source(name)));
        let reported: HashMap<_, _> = (reported.inputs.iter())
            .filter_map(|(&output, inputs)| Some((reported.paths.get(output)?, inputs)))
            .collect();

        let mut edges = Vec::new();
        for Statement {
            mut edge, inputs, ..
        } in real
        {
            let (mut names, mut expanded) = (Vec::from_iter(inputs.iter().rev()), HashSet::new());
            while let Some(name) = names.pop() {
                match aliases.get(name) {
                    Some(&meant) if expanded.insert(name) => names.extend(meant),
                    Some(_) => {}
                    None => edge.inputs.extend(source(name)),
                }
            }
            if let Some(read) = edge.outputs.first().and_then(|output| reported.get(output)) {
                edge.searches = true;
                edge.inputs
                    .extend(read.iter().filter_map(|&id| reported_sources[id]));
            }
            edges.push(edge);
        }
        Ok(Self {
            dir: dir.into(),
            sources,
            generated,
            edges,
        })
    }

    pub(super) fn include_dirs(&self, edge: &Edge) -> Vec<Utf8PathBuf> {
        let options = match cfg!(windows) {
            true => edge.include_options.replace('\\', "/"),
            false => edge.include_options.clone(),
        };
        let words = shlex::split(&options.replace("$$", "$")).unwrap_or_default();
        let dirs = words
            .iter()
            .map(|word| word.strip_prefix("-I").unwrap_or(word));
        let dirs = dirs.filter(|dir| !dir.starts_with('-'));
        dirs.map(|dir| locate(&self.dir, dir)).collect()
    }
}

fn statements(dir: &Utf8Path, manifest: &str) -> Result<Vec<Statement>> {
    let (mut statements, mut workdir) = (Vec::<Statement>::new(), String::new());
    for line in manifest.lines() {
        if let Some(rest) = line.strip_prefix("build ") {
            // What follows `||` only has to exist.
            let words = words(rest.split(" || ").next().unwrap_or(rest), &workdir);
            let mut sides = words.split(|word| word == ":");
            let mut side = || {
                sides
                    .next()
                    .unwrap_or_default()
                    .iter()
                    .filter(|word| *word != "|")
            };
            let mut statement = Statement::default();
            statement.edge.outputs = side().cloned().collect();
            let mut inputs = side();
            statement.is_phony = inputs.next().is_some_and(|rule| rule == "phony");
            statement.inputs = inputs.cloned().collect();
            statements.push(statement);
        } else if let Some(value) = line.strip_prefix("cmake_ninja_workdir = ") {
            workdir = words(value, "").concat();
        } else if let Some(last) = statements.last_mut() {
            if let Some(options) = line.strip_prefix("  INCLUDES = ") {
                last.edge.include_options = options.into();
            } else if let Some(depfile) = line.strip_prefix("  depfile = ") {
                let depfile = words(depfile, &workdir).join(" ");
                let rule = read(&dir.join(depfile.trim_matches('"')))?;
                last.inputs
                    .extend(prerequisites(&String::from_utf8_lossy(&rule)));
            }
        }
    }
    Ok(statements)
}

/// Splits a line of the manifest. A colon that is not escaped is a word.
fn words(line: &str, workdir: &str) -> Vec<String> {
    let (mut words, mut word, mut characters) = (Vec::new(), String::new(), line.chars());
    while let Some(character) = characters.next() {
        match character {
            '$' => match characters.next() {
                Some('{') => {
                    characters.find(|&it| it == '}');
                    word += workdir;
                }
                escaped => word.extend(escaped),
            },
            ' ' | ':' => {
                words.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
                words.extend((character == ':').then(|| ":".into()));
            }
            '\\' if cfg!(windows) => word.push('/'),
            _ => word.push(character),
        }
    }
    words.extend((!word.is_empty()).then_some(word));
    words
}

/// The files that a Makefile rule depends on, as TableGen writes one.
fn prerequisites(rule: &str) -> Vec<String> {
    let list = rule
        .split_once(": ")
        .unwrap_or_default()
        .1
        .replace("\\ ", "\0");
    let names = list
        .split_whitespace()
        .filter(|name| *name != "\\" && !name.ends_with(':'));
    let unescape = |name: &str| name.replace('\0', " ").replace("$$", "$");
    names.map(unescape).collect()
}

/// The absolute path of what Ninja calls `name`.
fn locate(dir: &Utf8Path, name: &str) -> Utf8PathBuf {
    let mut path = dir.to_owned();
    for component in Utf8Path::new(name).components() {
        match component {
            Utf8Component::ParentDir => drop(path.pop()),
            Utf8Component::CurDir => {}
            _ => path.push(component),
        }
        // The launcher reaches a second worktree through a link.
        if path
            .parent()
            .is_some_and(|parent| parent.ends_with(DIRECTORY))
        {
            path = path.read_link_utf8().unwrap_or(path);
        }
    }
    path
}
