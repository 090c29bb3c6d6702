//! Which offload suites a request means, and why one is absent.

use std::collections::BTreeSet;

use hlsl_build::State;
use hlsl_build::lit::{Selection, Suite};

use crate::context::Context;
use crate::project::Project;
use crate::{Error, Result};

/// What a dry run supposes that a tree will have once it is configured.
const LIKELY: [&str; 3] = ["clang-vk", "unit", "vk"];

/// The suites that were `named`, or with none those of the umbrella that the
/// selection reaches. With no DXC the umbrella leaves its suites out.
pub(crate) fn choose(
    project: &Project,
    named: &[String],
    selection: &Selection,
) -> Result<Vec<Suite>> {
    let tree = &project.main.tree;
    let named_here = named.iter().map(String::as_str);
    let asked = Vec::from_iter(named_here.chain(selection.named_suites()));
    let is_configured = has_suites(project);
    let present = match tree.suites() {
        Ok(suites) if is_configured => suites,
        Ok(_) | Err(hlsl_build::Error::NotConfigured { .. }) => {
            let likely = LIKELY.iter().filter(|_| named.is_empty());
            let names =
                BTreeSet::from_iter(likely.chain(asked.iter().filter(|it| may_exist(project, it))));
            Vec::from_iter(names.into_iter().map(|name| Suite::expected(tree, name)))
        }
        Err(error) => return Err(error.into()),
    };
    let runnable = |suite: &Suite| project.dxc.is_some() || !suite.needs_dxc();
    for name in asked {
        match present.iter().find(|suite| suite.name() == name) {
            Some(suite) if runnable(suite) => {}
            Some(_) if is_configured || is_usual(name) => {
                return Err(Error::NoDxc(name.into(), project.notes.clone()));
            }
            _ => return Err(absent(project, name, &present)),
        }
    }
    let wanted = |suite: &Suite| match named {
        [] => selection.reaches(suite) && runnable(suite),
        _ => named.iter().any(|name| name == suite.name()),
    };
    let chosen = Vec::from_iter(present.iter().filter(|it| wanted(it)).cloned());
    match chosen.is_empty() {
        true => Err(absent(project, "check-hlsl", &present)),
        false => Ok(chosen),
    }
}

/// Whether the tree can say which suites there are.
fn has_suites(project: &Project) -> bool {
    State::of(project.main.tree.dir()) != State::Unconfigured
        && !matches!(project.lacks_suite(), Ok(true))
}

/// Refuses a mistake before anything is changed. A usual suite that a stale
/// tree lacks may yet come with the next configure, so that one passes.
pub(crate) fn check_early(
    ctx: &Context,
    project: &Project,
    named: &[String],
    selection: &Selection,
) -> Result<()> {
    let may_be_added = |name: &String| is_usual(name) && !needs_windows(project, name);
    match choose(project, named, selection) {
        Ok(suites) => {
            Suite::gpu_name_for(&suites, &ctx.env)?;
            Ok(selection.check(&suites)?)
        }
        Err(error @ Error::NoSuchSuite { .. }) if named.iter().all(may_be_added) => {
            let may_come = (project.main.staleness(ctx)?).is_some_and(|it| it.may_change_suites());
            if may_come { Ok(()) } else { Err(error) }
        }
        Err(error) => Err(error),
    }
}

/// The suites that the umbrella would run too, if there were a DXC.
pub(crate) fn left_out(project: &Project, selection: &Selection) -> Vec<String> {
    let suites = project.main.tree.suites().unwrap_or_default().into_iter();
    let lacking = suites
        .filter(|suite| project.dxc.is_none() && suite.needs_dxc() && selection.reaches(suite));
    lacking.map(|suite| suite.name().into()).collect()
}

/// Whether upstream has a suite of this name on some machine.
pub(crate) fn is_usual(name: &str) -> bool {
    Suite::usual_names().contains(&name)
}

/// A branch may add a suite, and then its build files name that.
fn may_exist(project: &Project, name: &str) -> bool {
    let text = build_file(project);
    let is_break = |c: char| !c.is_alphanumeric() && !"-_".contains(c);
    let names_it = |word| word == name || name.strip_prefix("clang-") == Some(word);
    (is_usual(name) || text.split(is_break).any(names_it)) && !needs_windows(project, name)
}

/// Whether it is certainly absent here, which is worth knowing before LLVM is built.
fn needs_windows(project: &Project, name: &str) -> bool {
    let condition = match name {
        _ if cfg!(windows) => return false,
        "warp-d3d12" | "clang-warp-d3d12" => "OFFLOADTEST_ENABLE_D3D12 AND WIN32",
        "vk-lavapipe" | "clang-vk-lavapipe" => "OFFLOADTEST_ENABLE_VULKAN AND WIN32",
        _ => return false,
    };
    build_file(project).contains(condition)
}

/// The text that declares the suites.
fn build_file(project: &Project) -> String {
    let checkout = project.offload_or_target().path();
    fs_err::read_to_string(checkout.join("test/CMakeLists.txt")).unwrap_or_default()
}

fn absent(project: &Project, name: &str, present: &[Suite]) -> Error {
    let dir = project.main.tree.dir();
    let choices = match has_suites(project) {
        false => Vec::from_iter(
            (Suite::usual_names().iter().copied()).filter(|it| !needs_windows(project, it)),
        ),
        true => present.iter().map(Suite::name).collect(),
    };
    Error::NoSuchSuite {
        name: name.into(),
        dir: dir.into(),
        choices: choices.into_iter().map(Into::into).collect(),
    }
}
