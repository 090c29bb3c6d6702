//! The installed LLVM, where one is chosen in place of a worktree.

use hlsl_bootstrap::{LLVM_VERSION, Tool};
use hlsl_build::installed::{Error::NotFound, Installation};
use hlsl_resolve::{Key, Provider, Resolver};
use hlsl_worktree::{Kind, Worktree};

use super::check::{BOOTSTRAP, Check};
use crate::context::Context;
use crate::project::installed_llvm_in;

const NAME: &str = "llvm";

/// `None` unless `spec`, or with none the choice in force, names an installed LLVM.
pub(super) fn check(
    ctx: &Context,
    target: Option<&(Resolver, Worktree)>,
    spec: Option<&str>,
) -> Option<Check> {
    let of_spec = |spec: &str| Some(installed_llvm_in(spec)?.map(String::from));
    let which = match (spec, target) {
        (Some(spec), _) => of_spec(spec)?,
        (None, Some((resolver, target))) if target.kind() == Kind::Offload => {
            match resolver.dependency(target, Kind::Llvm).ok()??.value {
                Provider::System(which) => which,
                _ => return None,
            }
        }
        _ => {
            let setting = ctx.settings().ok()?.choices().remove(&Key::Llvm);
            of_spec(ctx.env.get(&Key::Llvm.variable()).or(setting.as_deref())?)?
        }
    };
    let would_do = |wanted: &String| format!("{LLVM_VERSION}.").starts_with(&format!("{wanted}."));
    Some(match Installation::find(which.as_deref(), &ctx.env) {
        Ok(it) => Check::ok(NAME, format!("{} ({})", it.version(), it.root())).at(it.root()),
        Err(error @ NotFound { .. }) if which.iter().all(would_do) => Check::error(NAME, error)
            .or_bootstrap(Tool::Llvm)
            .fix(format!("{BOOTSTRAP} --llvm system")),
        Err(error) => Check::of_error(NAME, error.into()),
    })
}
