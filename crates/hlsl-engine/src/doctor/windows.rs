//! Visual Studio, and a shell that runs as administrator.

use super::check::Check;
use crate::context::Context;
use crate::visual_studio::{self, Entry, Work};
use crate::{Target, vulkan};

const NAME: &str = "msvc";

/// Enters Visual Studio as a build would, so it comes before the other checks.
pub(super) fn checks(ctx: &mut Context, target: &Target) -> Vec<Check> {
    let studio = match visual_studio::enter(ctx, target, Work::Test) {
        Ok(()) => describe(ctx),
        Err(error) => Some(Check::of_error(NAME, error)),
    };
    let elevated = vulkan::is_elevated(&ctx.env);
    let elevated = elevated.then(|| Check::warning("shell", vulkan::ELEVATED));
    studio.into_iter().chain(elevated).collect()
}

fn describe(ctx: &Context) -> Option<Check> {
    Some(match &ctx.visual_studio {
        Entry::NotAsked => return None,
        // The plain "Developer PowerShell" of the Start menu is such a one.
        Entry::ByUser if ctx.env.get("VSCMD_ARG_TGT_ARCH") == Some("x86") => Check::warning(
            NAME,
            "this developer's shell builds 32-bit programs; in an ordinary shell, hd enters \
             the 64-bit environment itself",
        ),
        Entry::ByUser => Check::ok(NAME, "this shell is in Visual Studio's environment"),
        Entry::OtherCompiler => Check::ok(NAME, "not entered, since another compiler is chosen"),
        Entry::Entered(found, _) => Check::ok(NAME, format!("entered {found}")),
        Entry::NotInstalled => Check::warning(
            NAME,
            "no Visual Studio has the C++ tools, so the compiler is taken from PATH; in its \
             installer, add \"Desktop development with C++\"",
        ),
    })
}
