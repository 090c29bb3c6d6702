//! `hd info`.

use hlsl_build::State;
use hlsl_engine::{Dependency, Info};
use hlsl_resolve::{Key, Source};
use serde_json::{Map, Value, json};

use crate::args::{Choose, ProfileName};
use crate::commands::ls;
use crate::output::{BAD, BOLD, DIM, GOOD, WARN, columns, paragraph, shell_words};
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choose: Choose,
    #[command(flatten)]
    profile: ProfileName,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let info = ctx.engine.info(&args.choose.target(&args.profile))?;
    let (tree, mut problems) = (&info.tree, Vec::new());
    let present = || (info.dependencies.iter()).filter_map(|(kind, it)| Some((kind, it.as_ref()?)));
    let errors = present().filter_map(|(_, it)| it.path.as_ref().err());
    let lines = (errors.chain(&info.problems)).map(|error| Failure::from(error).one_line());
    for line in lines.chain(ls::problems(&info.status)) {
        problems.extend((!problems.contains(&line)).then_some(line));
    }
    let dependencies = present().map(|(kind, it)| (kind.name().into(), dependency_json(it)));
    // Spelt as the keys that they describe.
    let sources = (tree.sources.iter()).map(|(key, it)| (key.name().replace('-', "_"), json!(it)));
    let json = json!({
        "workspace": info.workspace,
        "worktree": ls::status_json(&info.status),
        "dependencies": Map::from_iter(dependencies),
        "mode": tree.mode,
        "build_dir": tree.build_dir,
        "build_type": tree.build_type,
        "dist_prefix": tree.dist_prefix,
        "sources": Map::from_iter(sources),
        "extra_cmake_args": tree.extra_cmake_args,
        "tree_agrees": tree.agrees,
        "stale_because": tree.stale_because.as_ref().map(ToString::to_string),
        "notes": tree.notes,
        "problems": problems,
    });
    ctx.out.result(json, || {
        let mut text = columns(&rows(ctx, &info)) + "\n" + &agreement(&info);
        text.extend((tree.notes.iter()).map(|it| paragraph(DIM, "note:", &ctx.out.shorten(it))));
        text.extend(problems.iter().map(|it| paragraph(BAD, "broken:", it)));
        text
    })
}

fn dependency_json(dependency: &Dependency) -> Value {
    let mut json = json!({ "path": dependency.path.as_ref().ok(), "source": dependency.source });
    if let Some(dir) = &dependency.bin_dir {
        json["bin_dir"] = json!(dir);
    }
    if let Err(error) = &dependency.path {
        json["broken"] = json!(Failure::from(error).one_line());
    }
    json
}

fn rows(ctx: &Context, info: &Info) -> Vec<Vec<String>> {
    let (tree, target) = (&info.tree, &info.status.worktree);
    let (name, kind) = (target.name(), target.kind());
    let branch = (target.branch()).map_or("detached".into(), |branch| format!("on {branch}"));
    let mut rows = vec![
        vec![format!("{BOLD}{name}{BOLD:#} ({kind}, {branch})")],
        vec![format!("{DIM}in the workspace {}{DIM:#}", info.workspace)],
        vec![],
    ];
    let mut add = |key: Key, value: String, source: Option<Source>| {
        let mut row = vec![format!("  {key}"), ctx.out.shorten(value)];
        row.extend(source.map(|source| format!("{DIM}{}{DIM:#}", why(key, source))));
        rows.push(row);
    };
    for (kind, dependency) in &info.dependencies {
        let value = match dependency.as_ref().map(|it| &it.path) {
            Some(Ok(path)) => path.to_string(),
            Some(Err(_)) => format!("{BAD}broken{BAD:#}"),
            None => format!("{DIM}none{DIM:#}"),
        };
        let source = dependency.as_ref().and_then(|it| it.source);
        add((*kind).into(), value, source);
    }
    let prefix = (tree.dist_prefix.as_ref()).map(|it| match hlsl_build::is_installed(it) {
        true => it.to_string(),
        false => format!("{it} (missing)"),
    });
    for (key, value) in [
        (Key::Mode, tree.mode.map(|mode| mode.to_string())),
        (Key::DistPrefix, prefix),
        (Key::BuildType, tree.build_type.clone()),
        (Key::BuildDir, tree.build_dir.clone().map(Into::into)),
    ] {
        if let Some(value) = value {
            add(key, value, tree.sources.get(&key).copied());
        }
    }
    let extra = shell_words(&tree.extra_cmake_args);
    rows.extend((!extra.is_empty()).then(|| vec!["  cmake args".into(), extra]));
    rows
}

fn agreement(Info { tree, .. }: &Info) -> String {
    if let Some(why) = &tree.stale_because {
        let text = format!("the next build reconfigures, since {why}");
        return paragraph(WARN, "stale:", &text);
    }
    match tree.build_dir.as_deref().map(State::of) {
        Some(it) if tree.agrees => {
            format!("{GOOD}The tree is {it}, and agrees with this.{GOOD:#}\n")
        }
        Some(State::Unconfigured) => "The tree is not configured yet.\n".into(),
        _ => String::new(),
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
