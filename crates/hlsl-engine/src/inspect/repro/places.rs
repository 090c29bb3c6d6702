//! What the paths of this machine are called in an archive.

use std::collections::BTreeMap;
use std::io;

use aho_corasick::{AhoCorasick, MatchKind};
use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::lit::{Script, files_of};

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
        let (mut names, invocations) = (BTreeMap::new(), script.invocations());
        let words = script
            .lines
            .iter()
            .flat_map(|it| &it.commands)
            .flat_map(|it| {
                it.argv
                    .iter()
                    .chain(it.redirects.iter().map(|(_, file)| file))
            });
        let is_program = |file: &Utf8Path| invocations.iter().any(|it| it.argv[0] == file);
        let is_input = |file: &&Utf8Path| {
            let is_ours = workspace.containing(&hlsl_fs::resolve_path(file)).is_some();
            file.is_absolute()
                && is_ours
                && !file.as_str().starts_with(temporary)
                && !is_program(file)
        };
        let paths =
            words.map(|it| Utf8Path::new(it.split_once('=').map_or(it.as_str(), |it| it.1)));
        for (number, path) in paths.filter(is_input).chain([&*script.source]).enumerate() {
            let base = path.file_name().unwrap_or_default();
            if !path.is_file() || files.contains_key(path) {
                continue;
            }
            let is_taken = files.values().any(|it| it == base);
            let name = if is_taken {
                format!("{number}-{base}")
            } else {
                base.into()
            };
            names.insert(path.to_string(), name.clone());
            files.insert(path.into(), name);
        }
        for step in &invocations {
            let program = Utf8Path::new(&step.argv[0]);
            if let Some(bin) = program.parent().filter(|_| program.is_absolute()) {
                names.insert(program.to_string(), step.name().into());
                if bin != "/usr/bin" && bin != "/bin" {
                    names.insert(bin.with_file_name("lib").into(), format!("{TOOLS}/lib"));
                    names.insert(bin.to_string(), format!("{TOOLS}/bin"));
                }
            }
        }
        names.extend(
            project
                .dxc
                .iter()
                .map(|it| (it.bin_dir.to_string(), format!("{TOOLS}/bin"))),
        );
        let homes = ["HOME", "USERPROFILE"]
            .into_iter()
            .filter_map(|it| ctx.env.get(it));
        let homes = homes.flat_map(|it| [it.into(), hlsl_fs::resolve_path(it.into())]);
        let worktrees = workspace
            .worktrees()
            .iter()
            .map(|it| (it.path().into(), it.kind().directory()));
        let others = homes
            .map(|it| (it, "~"))
            .chain([(workspace.root().into(), "workspace")]);
        let dirs = Vec::from_iter(
            others
                .chain(worktrees)
                .filter(|it: &(Utf8PathBuf, _)| it.0.parent().is_some()),
        );
        let private_dirs = Vec::from_iter(
            dirs.iter()
                .map(|it| it.0.as_str().trim_end_matches('/').to_owned()),
        );
        for (dir, (_, name)) in private_dirs.iter().zip(&dirs) {
            names.insert(format!("{dir}/"), format!("{name}/"));
        }
        names.insert(temporary.into(), TEMPORARY.into());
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
