//! Which driver is chosen.

use camino::Utf8Path;
use hlsl_fs::Environment;
use hlsl_vk::{Driver, EnvFile, Selection, Source};
use hlsl_worktree::Workspace;
use serde::Serialize;

use crate::{Context, Failure};

/// A choice as JSON has it.
#[derive(Serialize)]
pub struct Chosen<'a> {
    name: &'a str,
    manifest: Option<&'a Utf8Path>,
    source: &'static str,
}

impl<'a> From<&'a Selection> for Chosen<'a> {
    fn from(selection: &'a Selection) -> Self {
        Self {
            name: selection.name(),
            manifest: selection.driver().map(Driver::manifest),
            source: match selection.source() {
                Source::Flag => "flag",
                Source::Env(name) => name,
                Source::File(_) => ".env",
                Source::DefaultMissing => "fallback",
                _ => "default",
            },
        }
    }
}

pub fn env_file(workspace: &Workspace) -> EnvFile {
    EnvFile::new(workspace.root().join(".env"))
}

pub fn select(ctx: &Context, flag: Option<&str>) -> Result<Selection, Failure> {
    let file = ctx.workspace_if_any()?.map(env_file);
    Ok(Selection::resolve(flag, file.as_ref(), &ctx.cwd, &ctx.env)?)
}

pub fn applied(ctx: &Context, selection: &Selection) -> Environment {
    let mut env = ctx.env.clone();
    selection.apply(&mut env);
    env
}

/// The environment of every program that a build or test runs. A missing
/// driver is no error here, since a build needs none.
pub fn environment(ctx: &Context, flag: Option<&str>) -> Result<Environment, Failure> {
    match select(ctx, flag) {
        Ok(selection) => return Ok(applied(ctx, &selection)),
        Err(failure) if flag.is_some() => ctx.out.warn(failure.message),
        Err(_) => {}
    }
    Ok(ctx.env.clone())
}
