//! `hd ls`.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::{State, Tree};
use hlsl_resolve::{Key, Mode, Pins, Resolver, distribution_prefix};
use hlsl_worktree::{Kind, Workspace, Worktree};
use serde::Serialize;

use crate::args::Target;
use crate::disk::{self, Build};
use crate::output::{BAD, BOLD, DIM, GOOD, columns};
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Show the disk space that each worktree's builds take
    #[arg(long)]
    sizes: bool,
}

#[derive(Serialize)]
struct Listing<'a> {
    workspace: &'a Utf8Path,
    worktrees: &'a [Entry<'a>],
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<u64>,
}

/// A worktree as `ls` and `info` describe it.
#[derive(Serialize)]
pub struct Entry<'a> {
    kind: Kind,
    name: &'a str,
    path: &'a Utf8Path,
    branch: Option<&'a str>,
    pub state: Option<State>,
    current: bool,
    /// The prefix of an LLVM worktree's own distribution, once installed.
    distribution: Option<Utf8PathBuf>,
    pins: BTreeMap<Key, String>,
    /// What is broken about the worktree or its pins, with the repair.
    pub problems: Vec<String>,
    /// Under `--sizes`, the bytes that its builds take, and those builds.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    builds: Option<Vec<Build>>,
}

impl<'a> Entry<'a> {
    pub fn new(
        workspace: &Workspace,
        resolver: &Resolver,
        worktree: &'a Worktree,
        current: bool,
    ) -> Self {
        let mut problems = Vec::from_iter(
            worktree
                .breakage()
                .map(|breakage| format!("broken: {breakage}")),
        );
        let pins = Pins::load(workspace, worktree).unwrap_or_else(|error| {
            problems.push(Failure::from(error).one_line());
            Pins::default()
        });
        problems.extend(
            resolver
                .broken_pins(worktree, &pins)
                .into_iter()
                .map(|(_, error)| Failure::from(error).one_line()),
        );
        let prefix = (worktree.kind() == Kind::Llvm).then(|| distribution_prefix(worktree));
        Self {
            kind: worktree.kind(),
            name: worktree.name(),
            path: worktree.path(),
            branch: worktree.branch(),
            state: (worktree.kind() != Kind::Golden)
                .then(|| state(resolver, worktree).unwrap_or(State::Unconfigured)),
            current,
            distribution: prefix.filter(|prefix| hlsl_build::is_installed(prefix)),
            pins: pins
                .iter()
                .map(|(key, pin)| (key, pin.absolute(workspace)))
                .collect(),
            problems,
            size: None,
            builds: None,
        }
    }

    fn with_builds(self, builds: Vec<Build>) -> Self {
        Self {
            size: Some(builds.iter().map(|build| build.size).sum()),
            builds: Some(builds),
            ..self
        }
    }

    fn rows(&self, workspace: &Workspace) -> Vec<Vec<String>> {
        let beside_root = self.path.parent() == Some(workspace.root());
        let name = if self.current {
            format!("{GOOD}* {}{GOOD:#}", self.name)
        } else {
            format!("  {}", self.name)
        };
        let branch = self
            .branch
            .map_or(format!("{DIM}(detached){DIM:#}"), String::from);
        let state = match self.state {
            Some(State::Built) => format!("{GOOD}built{GOOD:#}"),
            Some(State::Unconfigured) => format!("{DIM}unconfigured{DIM:#}"),
            other => other.map(|state| state.to_string()).unwrap_or_default(),
        };
        let dist = if self.distribution.is_some() {
            ", dist"
        } else {
            ""
        };
        let mut rows = vec![vec![name, branch, state + dist]];
        rows[0].extend(self.size.filter(|&size| size > 0).map(disk::aligned_size));
        let several = self.builds.iter().filter(|builds| builds.len() > 1);
        rows.extend(several.flatten().map(|build| {
            let dir = build.path.strip_prefix(self.path).unwrap_or(&build.path);
            let size = format!("{DIM}{}{DIM:#}", disk::aligned_size(build.size));
            let dir = format!("      {DIM}{dir}{DIM:#}");
            vec![dir, String::new(), String::new(), size]
        }));
        rows.extend((!beside_root).then(|| vec![format!("      {DIM}at {}{DIM:#}", self.path)]));
        rows.extend(self.pins.iter().map(|(key, pin)| {
            let pin = Utf8Path::new(pin)
                .strip_prefix(workspace.root())
                .unwrap_or(pin.as_ref());
            vec![format!("      {DIM}pin{DIM:#} {key} = {pin}")]
        }));
        rows.extend(
            self.problems
                .iter()
                .map(|problem| vec![format!("      {BAD}!{BAD:#} {problem}")]),
        );
        rows
    }
}

/// An integrated worktree is as far as the LLVM tree is, while that holds it.
fn state(resolver: &Resolver, worktree: &Worktree) -> Option<State> {
    if worktree.kind() != Kind::Offload || resolver.mode(worktree).ok()?.value == Mode::Standalone {
        return Some(State::of(&resolver.build_dir(worktree).ok()?.value));
    }
    let llvm = resolver.dependency(worktree, Kind::Llvm).ok()??.value;
    let dir = resolver
        .for_prerequisite()
        .build_dir(llvm.worktree()?)
        .ok()?
        .value;
    let held = Tree::new(&dir, "", "").offload_checkout().ok()??;
    (held == worktree.path()).then(|| State::of(&dir))
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let workspace = ctx.workspace()?;
    let current = match args.target.find(ctx) {
        Err(failure) if args.target.spec.is_some() => return Err(failure),
        found => found
            .ok()
            .or_else(|| workspace.containing(&ctx.cwd).cloned()),
    };
    let (own, others) = (ctx.resolver()?, ctx.resolver()?.for_prerequisite());
    let entry = |worktree| {
        let is_current = current.as_ref() == Some(worktree);
        let resolver = if is_current { &own } else { &others };
        let entry = Entry::new(workspace, resolver, worktree, is_current);
        if !args.sizes {
            return entry;
        }
        let dirs = disk::build_dirs(resolver, worktree);
        entry.with_builds(dirs.into_iter().map(Build::measure).collect())
    };
    let entries: Vec<_> = workspace.worktrees().iter().map(entry).collect();
    let size = entries.iter().map(|entry| entry.size).sum::<Option<u64>>();
    let size = size.filter(|_| args.sizes);
    let listing = Listing {
        size,
        workspace: workspace.root(),
        worktrees: &entries,
    };
    ctx.out.result(listing, || {
        let mut rows = vec![vec![format!("{DIM}workspace{DIM:#} {}", workspace.root())]];
        for kind in Kind::ALL {
            rows.push(vec![format!("{BOLD}{kind}{BOLD:#}")]);
            let before = rows.len();
            rows.extend(
                entries
                    .iter()
                    .filter(|entry| entry.kind == kind)
                    .flat_map(|entry| entry.rows(workspace)),
            );
            if rows.len() == before {
                rows.push(vec![format!(
                    "  {DIM}none; `hd setup --only {kind}` clones it{DIM:#}"
                )]);
            }
        }
        rows.extend(size.map(|size| {
            let label = format!("{BOLD}all builds{BOLD:#}");
            vec![
                label,
                String::new(),
                String::new(),
                disk::aligned_size(size),
            ]
        }));
        columns(&rows)
    })
}
