//! Runs of bases are kept under a name that stands for all that could change them.

use hlsl_triage::{Run, RunState, Setup, Store};

use super::start::Start;
use crate::context::Context;
use crate::operations::TestJob;
use crate::project::{Llvm, Product, Project};
use crate::{Result, runs};

const NAME_START: &str = "against-";
const MOST_KEPT: usize = 20;

/// What chooses the host's compiler and its flags, in a new tree.
const BUILD_VARIABLES: [&str; 8] = [
    "CC",
    "CXX",
    "CFLAGS",
    "CXXFLAGS",
    "CPATH",
    "LDFLAGS",
    "CMAKE_PREFIX_PATH",
    "CMAKE_TOOLCHAIN_FILE",
];

/// Of the commits, the trees' arguments, the programs that are used as they are, the
/// driver, the variables, lit's options and the selection.
pub(super) fn name_for(ctx: &Context, job: &TestJob, starts: &[Start]) -> Result<String> {
    let (project, mut variables) = (&job.project, Setup::default());
    variables.record_environment(&job.driver.env);
    let mut parts = vec![
        env!("CARGO_PKG_VERSION").to_owned(),
        format!(
            "{:?} {:?}",
            variables.environment,
            job.options.without_outputs().words()
        ),
        format!("{:?} {}", job.selected, job.driver.validates_everything()),
    ];
    parts.extend(
        starts
            .iter()
            .map(|it| format!("{} {}", it.own.kind(), it.commit)),
    );
    for tree in project.jobs() {
        parts.extend(tree.users_configuration(ctx)?.arguments().words());
    }
    parts.extend(read_by_cmake(ctx, project)?);
    let outside = project
        .llvm
        .iter()
        .filter(|it| matches!(it, Llvm::Outside { .. }));
    let prebuilt = project.dxc.iter().filter(|it| it.job.is_none());
    let products = (outside.map(|it| Product::Distribution(it.prefix().into())))
        .chain(prebuilt.map(|it| Product::Dxc(it.bin_dir.clone())));
    parts.extend(products.map(|it| it.look()));
    let digest = sha1_smol::Sha1::from(parts.join("\0")).hexdigest();
    Ok(format!("{NAME_START}{}", &digest[..16]))
}

/// Those variables, and the scripts that the trees' arguments name.
pub(super) fn read_by_cmake(ctx: &Context, project: &Project) -> Result<Vec<String>> {
    let mut parts = Vec::from(BUILD_VARIABLES.map(|it| format!("{:?}", ctx.env.get(it))));
    for tree in project.jobs() {
        for word in tree.users_configuration(ctx)?.arguments().words() {
            let value = word
                .split_once('=')
                .map_or(word.trim_start_matches("-C"), |it| it.1);
            let script = value.ends_with(".cmake").then(|| fs_err::read(value).ok());
            parts.extend(
                script
                    .flatten()
                    .map(|it| sha1_smol::Sha1::from(it).hexdigest()),
            );
        }
    }
    Ok(parts)
}

/// A run that cannot be read is only made again.
pub(super) fn find(store: &Store, name: &str) -> Option<Run> {
    store
        .named(name)
        .ok()
        .filter(|it| it.state() == RunState::Complete)
}

/// Names the run, and lets the oldest of its kind age out.
pub(super) fn keep(ctx: &Context, name: &str, run: &Run) -> Result<()> {
    let store = runs::store(ctx.workspace()?);
    store.set_name(name, run.id())?;
    let mut names = store.list()?.names;
    names.retain(|(it, _)| it.starts_with(NAME_START) && it.len() == name.len());
    names.sort_by_key(|(_, id)| std::cmp::Reverse(*id));
    Ok((names.iter().skip(MOST_KEPT)).try_for_each(|(it, _)| store.forget_name(it))?)
}

/// What differs that only a run can find out, such as an upgraded driver.
pub(super) fn difference_of_machine(base: &Setup, own: &Setup) -> Option<&'static str> {
    let facts = [
        ("device", &base.device, &own.device),
        ("validator", &base.validator, &own.validator),
    ];
    facts
        .into_iter()
        .find(|(_, then, now)| then != now)
        .map(|(what, ..)| what)
}
