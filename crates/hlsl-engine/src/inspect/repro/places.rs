//! What the paths of this machine are called in an archive.

use std::collections::BTreeMap;
use std::io;
use std::path::MAIN_SEPARATOR;

use aho_corasick::{AhoCorasick, MatchKind};
use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::lit::{Script, files_of};
use hlsl_worktree::Workspace;
use walkdir::WalkDir;

use crate::Result;
use crate::context::Context;
use crate::project::Project;

/// What `%t` is called, in the archive's `files`.
const TEMPORARY: &str = "test";

/// Where the programs are, seen from there.
const TOOLS: &str = "../tools";

pub(super) struct Places {
    files: BTreeMap<Utf8PathBuf, String>,
    private_dirs: Vec<String>,
    finder: AhoCorasick,
    names: Vec<String>,
}

impl Places {
    pub(super) fn new(ctx: &Context, project: &Project, script: &Script) -> Result<Self> {
        let (workspace, temporary) = (ctx.workspace()?, script.temporary.as_str());
        let own = files_of(&script.temporary).into_iter();
        let mut files = BTreeMap::from_iter(own.map(|file| {
            let name = file.as_str().replacen(temporary, TEMPORARY, 1);
            (file, name.replace('\\', "/"))
        }));
        let mut names = tool_names(project, script);
        names.insert(temporary.into(), TEMPORARY.into());
        for path in paths_in(script).chain([&*script.source]) {
            let is_named = names.keys().any(|it| path.as_str().starts_with(it));
            if is_named || workspace.containing(&hlsl_fs::resolve_path(path)).is_none() {
                continue;
            }
            let base = path.file_name().unwrap_or_default();
            let is_taken = names.values().any(|it| it == base);
            let name = if is_taken {
                format!("{}-{base}", names.len())
            } else {
                base.into()
            };
            let found = inputs_at(path, &name, script);
            if found.is_empty() {
                ctx.warn(format!(
                    "the archive lacks {path}, so run.sh may fail for want of it"
                ));
            } else {
                names.insert(path.to_string(), name);
                files.extend(found);
            }
        }
        let mut private_dirs = Vec::new();
        for (dir, name) in private_places(ctx, workspace) {
            // Windows takes either separator, and CMake writes forward slashes.
            let forward = dir.replace(MAIN_SEPARATOR, "/");
            for (dir, end) in [(&dir, MAIN_SEPARATOR), (&dir, '/'), (&forward, '/')] {
                names.insert(format!("{dir}{end}"), format!("{name}/"));
            }
            private_dirs.push(dir);
        }
        let mut finder = AhoCorasick::builder();
        let finder = finder
            .match_kind(MatchKind::LeftmostLongest)
            .build(names.keys());
        Ok(Self {
            files,
            private_dirs,
            finder: finder.map_err(io::Error::other)?,
            names: names.into_values().collect(),
        })
    }

    /// Each file that the test has read or written, with its name in the archive's `files`.
    pub(super) fn files(&self) -> &BTreeMap<Utf8PathBuf, String> {
        &self.files
    }

    /// The home, the workspace and its worktrees.
    pub(super) fn private_dirs(&self) -> &[String] {
        &self.private_dirs
    }

    /// The text with the archive's names for this machine's paths.
    pub(super) fn hide(&self, text: &str) -> String {
        self.finder.replace_all(text, &self.names)
    }
}

/// The absolute paths among a script's words, also after `=` or `-I`.
fn paths_in(script: &Script) -> impl Iterator<Item = &Utf8Path> {
    let commands = script.lines.iter().flat_map(|it| &it.commands);
    let words = commands.flat_map(|it| it.argv.iter().chain(it.redirects.iter().map(|it| &it.1)));
    let values = words.map(|it| {
        it.split_once('=')
            .map_or(it.trim_start_matches("-I"), |it| it.1)
    });
    values.map(Utf8Path::new).filter(|it| it.is_absolute())
}

/// A file, or those of a directory below the test's own, such as `Inputs`.
fn inputs_at(path: &Utf8Path, name: &str, script: &Script) -> Vec<(Utf8PathBuf, String)> {
    let is_below_test =
        (path.parent().zip(script.source.parent())).is_some_and(|(it, own)| it.starts_with(own));
    let entries = WalkDir::new(path).max_depth(if is_below_test { usize::MAX } else { 0 });
    let files = entries
        .into_iter()
        .flatten()
        .filter(|it| it.path().is_file());
    let named = files.filter_map(|it| {
        let file = Utf8PathBuf::try_from(it.into_path()).ok()?;
        let parts = Vec::from_iter([name].into_iter().chain(file.strip_prefix(path).ok()?));
        Some((file.clone(), parts.join("/")))
    });
    named.collect()
}

/// Programs go by their names, and their directories are the archive's.
fn tool_names(project: &Project, script: &Script) -> BTreeMap<String, String> {
    let mut names = BTreeMap::new();
    let mut bins = Vec::from_iter(project.dxc.iter().map(|it| it.bin_dir.clone()));
    for step in script.invocations() {
        let program = Utf8Path::new(&step.argv[0]);
        bins.extend(
            program
                .parent()
                .filter(|it| it.is_absolute())
                .map(Into::into),
        );
        names.extend(
            program
                .is_absolute()
                .then(|| (program.to_string(), step.name().into())),
        );
    }
    for bin in bins.iter().filter(|it| *it != "/usr/bin" && *it != "/bin") {
        names.insert(bin.join("not").into(), "not".into());
        names.insert(bin.with_file_name("lib").into(), format!("{TOOLS}/lib"));
        names.insert(bin.to_string(), format!("{TOOLS}/bin"));
    }
    names
}

/// Each directory that tells of its user, with a neutral name for it. A worktree is
/// named after its branch, and may be reached by a relative path.
fn private_places(ctx: &Context, workspace: &Workspace) -> Vec<(String, String)> {
    let homes = ["HOME", "USERPROFILE"]
        .into_iter()
        .filter_map(|it| ctx.env.get(it));
    let homes = homes.flat_map(|it| [it.into(), hlsl_fs::resolve_path(it.into())]);
    let mut places = Vec::from_iter(homes.map(|it| (it, "~".to_owned())));
    places.push((workspace.root().into(), "workspace".into()));
    for it in workspace.worktrees() {
        let plain = it.kind().directory();
        places.push((it.path().into(), plain.into()));
        let is_branded = it.name().starts_with(plain) && it.name() != plain;
        places.extend(is_branded.then(|| (format!("/{}", it.name()).into(), format!("/{plain}"))));
    }
    let below_top = places.into_iter().filter(|(dir, _)| dir.parent().is_some());
    Vec::from_iter(below_top.map(|(dir, name)| (dir.as_str().trim_end_matches('/').into(), name)))
}
