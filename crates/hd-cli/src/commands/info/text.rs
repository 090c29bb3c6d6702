//! `hd info`, for people.

use camino::Utf8PathBuf;
use hlsl_build::State;
use hlsl_resolve::{Key, Source};
use hlsl_worktree::Worktree;

use super::{Dependency, Info, kinds};
use crate::Context;
use crate::output::{BAD, BOLD, DIM, GOOD, WARN, columns, paragraph, shell_line};

impl Info<'_> {
    pub(super) fn text(&self, ctx: &Context, target: &Worktree) -> String {
        let branch = target
            .branch()
            .map_or("detached".into(), |branch| format!("on {branch}"));
        let mut rows = vec![
            vec![format!(
                "{BOLD}{}{BOLD:#} ({}, {branch})",
                target.name(),
                target.kind()
            )],
            vec![format!("{DIM}in the workspace {}{DIM:#}", self.workspace)],
            vec![],
        ];
        let row = |key: Key, value: String, source: Option<Source>| {
            let why = source.map(|source| format!("{DIM}{}{DIM:#}", why(key, source)));
            [format!("  {key}"), ctx.out.shorten(value)]
                .into_iter()
                .chain(why)
                .collect()
        };
        for &kind in kinds(target.kind()) {
            rows.push(match self.dependencies.get(&kind) {
                Some(Dependency {
                    path: Some(path),
                    source,
                    ..
                }) => row(kind.into(), path.to_string(), *source),
                Some(broken) => row(kind.into(), format!("{BAD}broken{BAD:#}"), broken.source),
                None => row(kind.into(), format!("{DIM}none{DIM:#}"), None),
            });
        }
        let build = &self.build;
        let installed = |prefix: &Utf8PathBuf| {
            if hlsl_build::is_installed(prefix) {
                ""
            } else {
                " (missing)"
            }
        };
        let values = [
            (Key::Mode, build.mode.map(|mode| mode.to_string())),
            (
                Key::DistPrefix,
                build
                    .dist_prefix
                    .as_ref()
                    .map(|prefix| format!("{prefix}{}", installed(prefix))),
            ),
            (Key::BuildType, build.build_type.clone()),
            (
                Key::BuildDir,
                build.build_dir.as_ref().map(ToString::to_string),
            ),
        ];
        rows.extend(
            values.into_iter().filter_map(|(key, value)| {
                Some(row(key, value?, build.sources.get(&key).copied()))
            }),
        );
        if !build.extra_cmake_args.is_empty() {
            rows.push(vec![
                "  cmake args".into(),
                shell_line(&build.extra_cmake_args),
            ]);
        }
        let mut text = columns(&rows) + "\n";
        text += &match (
            build.build_dir.as_deref().map(State::of),
            &build.stale_because,
        ) {
            (_, Some(why)) => paragraph(
                WARN,
                "stale:",
                &format!("the next build reconfigures, since {why}"),
            ),
            (Some(state), None) if build.tree_agrees => {
                format!("{GOOD}The tree is {state}, and agrees with this.{GOOD:#}\n")
            }
            (Some(State::Unconfigured), None) => "The tree is not configured yet.\n".into(),
            _ => String::new(),
        };
        text.extend(
            build
                .notes
                .iter()
                .map(|note| paragraph(DIM, "note:", &ctx.out.shorten(note))),
        );
        text.extend(
            self.problems
                .iter()
                .map(|problem| paragraph(BAD, "broken:", problem)),
        );
        text
    }
}

fn why(key: Key, source: Source) -> String {
    match source {
        Source::Flag if key == Key::DistPrefix => "flag".into(),
        Source::Flag => format!("flag --{key}"),
        Source::Env if key != Key::DistPrefix => format!("env {}", key.variable()),
        Source::Branch => "same branch".into(),
        Source::Root => "workspace root".into(),
        Source::Tree => "as the tree has".into(),
        other => other.to_string(),
    }
}
