//! Builds what some tests need, and plans the run of lit.

use std::cell::Cell;

use hlsl_build::Step;
use hlsl_build::lit::{OFFLOAD_TOOLS_TARGET, Options, Suite, TimeLimit};

use super::{Selected, suites};
use crate::Result;
use crate::build::{Need, Prepared, Skip};
use crate::context::Context;
use crate::executor::Executor;
use crate::project::Project;

/// Tests whose tools are built. Their tree is locked while this lives.
pub(crate) struct BuiltTests<'a> {
    pub project: &'a Project,
    pub selected: &'a Selected,
    pub options: &'a Options,
    /// Empty for [`Selected::Paths`].
    pub suites: Vec<Suite>,
    pub step: Step,
    pub prepared: Prepared,
}

impl Executor<'_> {
    /// Brings the tests' tools as far as `need` says, and their tree's
    /// configuration up to date.
    pub(crate) fn build_tests<'a>(
        &self,
        project: &'a Project,
        selected: &'a Selected,
        options: &'a Options,
        need: Need,
    ) -> Result<BuiltTests<'a>> {
        let (ctx, tree) = (self.ctx, &project.main.tree);
        warn_of_variables(ctx, options);
        let dxc = match selected {
            Selected::Paths(_) => Need::Nothing,
            Selected::Offload(..) => need,
        };
        let is_explained = Cell::new(false);
        let tools = || match selected {
            Selected::Paths(paths) => {
                let tools = tree.tools_for(paths)?;
                if !is_explained.replace(true) {
                    tools.notes.iter().for_each(|note| ctx.note(note));
                }
                Ok(tools.targets)
            }
            Selected::Offload(named, selection) => {
                suites::choose(project, named, selection).map(|_| vec![OFFLOAD_TOOLS_TARGET.into()])
            }
        };
        let prepared = match need {
            Need::UpToDate => self.build(project, dxc, Skip::IfKnownBuilt, tools)?,
            _ => self.prepare(project, dxc, need)?,
        };
        let (step, suites) = match selected {
            Selected::Paths(paths) => (
                ctx.ask_planner(tree, |it| it.lit(paths, options))?,
                Vec::new(),
            ),
            Selected::Offload(named, selection) => {
                // Ninja may have run CMake again, and so changed the suites.
                let suites = suites::choose(project, named, selection)?;
                let left_out = suites::left_out(project, selection).join(", ");
                if named.is_empty() && !left_out.is_empty() {
                    ctx.note(format!(
                        "with no DXC, these suites are left out: {left_out}"
                    ));
                }
                let options = with_time_limit(ctx, project, options.clone())?;
                (
                    ctx.ask_planner(tree, |it| it.test(&suites, selection, &options))?,
                    suites,
                )
            }
        };
        Ok(BuiltTests {
            project,
            selected,
            options,
            suites,
            step,
            prepared,
        })
    }
}

fn warn_of_variables(ctx: &Context, options: &Options) {
    for (variables, effect) in [
        (
            options.narrowing_variables(),
            "makes lit leave tests out, and such a run is no pass",
        ),
        (
            options.relabelling_variables(),
            "changes which results lit counts as failures",
        ),
    ] {
        for name in variables {
            let value = ctx.env.get(name).unwrap_or_default();
            ctx.warn(format!("{name}={value} {effect}"));
        }
    }
}

fn with_time_limit(ctx: &Context, project: &Project, options: Options) -> Result<Options> {
    let (tree, checkout) = (&project.main.tree, project.offload_or_target().path());
    match TimeLimit::of(tree, checkout, &options, &ctx.env)? {
        TimeLimit::Needed(seconds) => return Ok(options.with_time_limit(seconds)),
        TimeLimit::LacksPsutil(seconds) => ctx.warn(format!(
            "a test that hangs will not be stopped after {seconds} s, since lit's Python lacks \
             psutil; `hd doctor` says how to install it"
        )),
        _ => {}
    }
    Ok(options)
}
