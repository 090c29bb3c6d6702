//! Runs any command among a worktree's tools.

use std::process::Command;

use camino::Utf8PathBuf;
use hlsl_build::lit::OFFLOAD_TOOLS_TARGET;
use hlsl_fs::Environment;
use hlsl_process::Step;
use hlsl_vk::Source;
use hlsl_worktree::Kind;

use super::ShaderCompiler;
use super::compiler::CompilerSource;
use crate::build::{Need, Skip};
use crate::project::Project;
use crate::{BuildFlags, Engine, Error, Plan, Result, Target, check, vulkan};

/// Asks for a command to be made ready to run with a worktree's tools.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExecRequest {
    /// Whose tools.
    pub target: Target,
    /// How to build them, and the Vulkan driver.
    pub flags: BuildFlags,
    /// The program and its arguments.
    pub command: Vec<String>,
}

/// A program for the caller to start, with its own terminal. No lock is held
/// for it, since it may run for hours, or use an engine itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Launch {
    /// The program, by its path, and its arguments.
    pub argv: Vec<String>,
    /// Where it is to run.
    pub cwd: Utf8PathBuf,
    /// All its variables.
    pub env: Environment,
}

impl Launch {
    /// The command, with this process's input and outputs.
    pub fn command(&self) -> Command {
        let mut command = self.env.command(&self.argv[0]);
        command.args(&self.argv[1..]).current_dir(&self.cwd);
        command
    }
}

enum Tools {
    OfSuite(Box<Project>),
    /// Of a worktree that cannot run the offload suite.
    OfCompiler(CompilerSource),
}

impl Engine {
    /// Brings the tools up to date as a test would, and puts them first on `PATH`.
    /// Nothing is pinned.
    pub fn plan_exec(&self, request: &ExecRequest) -> Result<Plan<Launch>> {
        let (command, ctx) = (
            request.command.clone(),
            check::flags(self, &request.flags, &request.target)?,
        );
        let (resolver, worktree) = check::target(&ctx, &request.target)?;
        let profile = request.target.profile.as_deref();
        let driver = vulkan::select(&ctx, ctx.flags.vk_driver.as_deref())?;
        vulkan::explain(&ctx, &driver);
        vulkan::warn_if_elevated(&ctx);
        let project = Project::to_test(&ctx, &resolver, &worktree, profile);
        let tools = match project.and_then(|it| check::project(&ctx, &it).map(|()| it)) {
            Err(why @ (Error::NoCheckout(_) | Error::SuiteNeeds { .. }))
                if worktree.kind() != Kind::Offload =>
            {
                ctx.note(format!("there is no offloader: {why}"));
                let compiler = ShaderCompiler::usual_in(&worktree);
                Tools::OfCompiler(CompilerSource::of(
                    &ctx,
                    (&resolver, &worktree),
                    profile,
                    compiler,
                )?)
            }
            project => Tools::OfSuite(project?.into()),
        };
        Ok(Plan::open_ended(ctx, move |executor| {
            let (ctx, mut dirs) = (executor.ctx, Vec::new());
            match &tools {
                Tools::OfCompiler(source) => {
                    source.provide(executor, &worktree, &["FileCheck"], || Ok(()))?;
                    dirs.push(source.bin_dir());
                }
                Tools::OfSuite(project) => {
                    let targets = || Ok(vec![OFFLOAD_TOOLS_TARGET.into()]);
                    executor.build(project, Need::UpToDate, Skip::IfKnownBuilt, targets)?;
                    dirs.extend([project.main.tree.dir().join("bin"), project.llvm_bin()]);
                    // Last, since a DXC has a `clang` and a `FileCheck` of its own. A
                    // directory such as /usr/bin keeps its place.
                    let is_found = |dir: &Utf8PathBuf| {
                        ctx.env
                            .which("dxc")
                            .is_some_and(|it| it.parent() == Some(dir))
                    };
                    dirs.extend(
                        project
                            .dxc
                            .iter()
                            .map(|it| it.bin_dir.clone())
                            .filter(|it| !is_found(it)),
                    );
                    dirs.dedup();
                }
            }
            if executor.is_preview() {
                let reason = format!(
                    "run it with {} first on PATH",
                    Vec::from_iter(dirs.iter().map(|it| it.as_str())).join(", ")
                );
                executor.list([Step::new(reason).running(command.clone(), &ctx.cwd)]);
                return Ok(None);
            }
            if *driver.source() == Source::DefaultMissing {
                ctx.note(vulkan::NO_LAVAPIPE);
            }
            let mut env = vulkan::applied(ctx, &driver);
            let rest = ctx
                .env
                .get_os("PATH")
                .into_iter()
                .flat_map(std::env::split_paths);
            let path = std::env::join_paths(dirs.into_iter().map(Into::into).chain(rest));
            env.set("PATH", path.map_err(std::io::Error::other)?);
            let (mut argv, cwd) = (command.clone(), ctx.cwd.clone());
            let name = argv.first().cloned().unwrap_or_default();
            let is_path = name.contains(std::path::is_separator);
            let found = if is_path {
                Some(cwd.join(&name))
            } else {
                env.which(&name)
            };
            let found = found.filter(|it| it.exists());
            let program = found.ok_or(Error::NoSuchProgram(name))?;
            argv[0] = program.into();
            Ok(Some(Launch { argv, cwd, env }))
        }))
    }
}
