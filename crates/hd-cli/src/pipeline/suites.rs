//! Which offload suites a request means, and why one is absent.

use hlsl_build::lit::{Selection, Suite};
use hlsl_build::{Error, State};

use crate::pipeline::Project;
use crate::{Context, Failure, Outcome};

/// What a dry run supposes that a tree will have once it is configured.
const LIKELY: [&str; 3] = ["clang-vk", "unit", "vk"];

/// The suites that were `named`, or with none those of the umbrella that the
/// selection reaches. With no DXC the umbrella leaves its suites out.
pub fn choose(
    project: &Project,
    named: &[String],
    selection: &Selection,
) -> Result<Vec<Suite>, Failure> {
    let tree = &project.main.tree;
    let asked = || {
        named
            .iter()
            .map(String::as_str)
            .chain(selection.named_suites())
    };
    let present = match tree.suites() {
        Err(Error::NotConfigured { .. }) if named.is_empty() => {
            let mut names: Vec<_> = LIKELY.into_iter().chain(asked()).collect();
            names.sort_unstable();
            names.dedup();
            names
                .into_iter()
                .map(|name| Suite::expected(tree, name))
                .collect()
        }
        Err(Error::NotConfigured { .. }) => named
            .iter()
            .map(|name| Suite::expected(tree, name))
            .collect(),
        suites => suites?,
    };
    let runnable = |suite: &Suite| project.dxc.is_some() || !suite.needs_dxc();
    for name in asked() {
        match present.iter().find(|suite| suite.name() == name) {
            Some(suite) if runnable(suite) => {}
            Some(_)
                if Suite::usual_names().contains(&name)
                    || State::of(tree.dir()) != State::Unconfigured =>
            {
                return Err(no_dxc(project, name));
            }
            _ => return Err(absent(project, name, &present)),
        }
    }
    let wanted = |suite: &Suite| match named {
        [] => selection.reaches(suite) && runnable(suite),
        _ => named.iter().any(|name| name == suite.name()),
    };
    let chosen: Vec<_> = present
        .iter()
        .filter(|suite| wanted(suite))
        .cloned()
        .collect();
    match chosen.is_empty() {
        true => Err(absent(project, "check-hlsl", &present)),
        false => Ok(chosen),
    }
}

/// Refuses a mistake before anything is changed. A usual suite that a stale
/// tree lacks may yet come with the next configure, so that one passes.
pub fn check_early(
    ctx: &Context,
    project: &Project,
    named: &[String],
    selection: &Selection,
) -> Outcome {
    let tree = &project.main.tree;
    match choose(project, named, selection) {
        Ok(suites) => Ok(selection.check(&suites)?),
        Err(failure) if failure.kind == "suite" => {
            let usual = named
                .iter()
                .all(|name| Suite::usual_names().contains(&name.as_str()));
            let may_come = usual
                && tree
                    .staleness(&project.main.configuration(ctx)?)?
                    .is_some_and(|why| why.may_change_suites());
            if may_come { Ok(()) } else { Err(failure) }
        }
        Err(failure) => Err(failure),
    }
}

/// The suites that the umbrella would run too, if there were a DXC.
pub fn left_out(project: &Project, selection: &Selection) -> Vec<String> {
    let suites = project.main.tree.suites().unwrap_or_default().into_iter();
    let lacking = suites
        .filter(|suite| project.dxc.is_none() && suite.needs_dxc() && selection.reaches(suite));
    lacking.map(|suite| suite.name().into()).collect()
}

fn no_dxc(project: &Project, name: &str) -> Failure {
    let failure = Failure::refused(
        "missing",
        format!("the suite {name} compiles with DXC, and there is none"),
    );
    let failure = project.notes.iter().fold(failure, Failure::hint);
    failure
        .hint("name a worktree or a directory with --dxc, or put dxc on PATH")
        .suggest("or test Clang", format!("hd test clang-{name}"))
}

fn absent(project: &Project, name: &str, present: &[Suite]) -> Failure {
    let dir = project.main.tree.dir();
    let names: Vec<_> = match State::of(dir) {
        State::Unconfigured => Suite::usual_names().to_vec(),
        _ => present.iter().map(Suite::name).collect(),
    };
    let has = if names.is_empty() {
        "no suites".into()
    } else {
        names.join(", ")
    };
    let failure = Failure::refused(
        "suite",
        format!("there is no suite `{name}` in {dir}; the choices are {has}"),
    );
    let why = if name == "check-hlsl" || names.is_empty() {
        "the tree's CMake options leave out the offload suites that could run"
    } else if !Suite::usual_names().contains(&name) {
        let near = hlsl_fs::near_misses(name, names);
        return match near.is_empty() {
            true => failure.suggest(
                "a pattern goes after a suite, or after `all`",
                crate::output::shell_line(["hd", "test", "all", name]),
            ),
            false => failure.near(&near),
        };
    } else if name.contains("warp") || name.ends_with("lavapipe") {
        "that suite exists only on Windows"
    } else if name.ends_with("d3d12") {
        "the D3D12 suites need Windows, or WSL with DirectX-Headers"
    } else if name.ends_with("mtl") {
        "the Metal suites need macOS and Metal's shader converter"
    } else if name.starts_with("clang-") && names.contains(&"vk") {
        "the Clang suites need OFFLOADTEST_TEST_CLANG=ON"
    } else {
        "CMake found no Vulkan headers and loader; install them, then run `hd configure`"
    };
    failure.hint(why)
}
