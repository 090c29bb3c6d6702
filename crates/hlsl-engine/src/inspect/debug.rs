//! Gets one step of a test ready for a debugger.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::lit::{Invocation, Script};
use hlsl_fs::Environment;
use hlsl_process::{Process, Step};
use hlsl_triage::Status;
use hlsl_worktree::Kind;

use super::step::{failing_step, named_step};
use super::subject::Subject;
use super::{Debugger, Launch};
use crate::context::Context;
use crate::project::{Job, Project};
use crate::quote::{posix_words, shell_text};
use crate::testing::BuiltTests;
use crate::{BuildFlags, Engine, Plan, Result, Target, check, shell_words};

/// Asks for a test to be prepared for a debugger.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DebugRequest {
    /// Whose test and tools.
    pub target: Target,
    /// How to run the programs.
    pub flags: BuildFlags,
    /// The test, as [`Engine::show`] takes it.
    pub test: Vec<String>,
    /// A stage, a program's name or a number. By default, the step that fails.
    pub step: Option<String>,
    /// By default, whichever is installed.
    pub debugger: Option<Debugger>,
    /// More arguments for the debugger.
    pub arguments: Vec<String>,
    /// Only describes the step, so no debugger need be installed.
    pub only_describe: bool,
}

/// One step of a test. The steps before it have run.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct DebugOutcome {
    /// The test, after its suite.
    pub test: String,
    /// The program to debug.
    pub program: Utf8PathBuf,
    /// Its arguments.
    pub arguments: Vec<String>,
    /// Where it runs.
    pub cwd: Utf8PathBuf,
    /// All its variables.
    pub variables: BTreeMap<String, String>,
    /// The file that it reads as its input.
    pub stdin: Option<Utf8PathBuf>,
    /// The worktrees that its debug info is relative to, its own first.
    pub sources: Vec<Utf8PathBuf>,
    /// The debugger that is to be used.
    pub debugger: Debugger,
    /// How to start that, unless only a description was asked for.
    #[serde(skip)]
    pub launch: Option<Launch>,
}

impl Engine {
    /// Brings the test's tools up to date, and runs it as far as the step. Nothing
    /// is pinned or recorded.
    pub fn plan_debug(&self, request: &DebugRequest) -> Result<Plan<DebugOutcome>> {
        let (request, ctx) = (
            request.clone(),
            check::flags(self, &request.flags, &request.target)?,
        );
        let debugger = request.debugger.unwrap_or(Debugger::installed(&ctx.env));
        let installed = (!request.only_describe)
            .then(|| debugger.find(&ctx.env))
            .transpose()?;
        let mut test = Subject::find(&ctx, &request.target, &request.test, None)?;
        test.validate_as_recorded(&ctx)?;
        Ok(Plan::open_ended(ctx, move |executor| {
            let (ctx, built) = (executor.ctx, test.build(executor)?);
            if executor.is_preview() {
                executor.list([Step::new(format!(
                    "run {} up to the step to debug",
                    test.title()
                ))]);
                return Ok(None);
            }
            let script = test.script(ctx, &built)?;
            let steps = script.invocations();
            let step = match (&request.step, &test.recorded) {
                (Some(word), _) => named_step(&test, &steps, word)?,
                // To find the step anew would take the whole time limit.
                (None, Some(it)) if *it.status() == Status::Timeout => {
                    failing_step(ctx, &test, &script, &steps, it)?
                }
                (None, _) => {
                    failing_step(ctx, &test, &script, &steps, &test.run(executor, &built)?.0)?
                }
            };
            let stdin = prepare(ctx, &test, &built, &script, step)?;
            let mut argv = front_end(step).unwrap_or(step.argv.clone());
            let program = Utf8PathBuf::from(argv.remove(0));
            let mut outcome = DebugOutcome {
                test: test.title(),
                sources: sources(ctx, &test.project, Utf8Path::new(&step.argv[0]))?,
                program,
                arguments: argv,
                cwd: step.cwd.clone(),
                variables: step.variables.clone(),
                stdin,
                debugger,
                launch: None,
            };
            outcome.launch = installed.as_ref().map(|it| Launch {
                argv: debugger.command(it, &outcome, &request.arguments),
                cwd: ctx.cwd.clone(),
                env: ctx.env.clone(),
            });
            Ok(Some(outcome))
        }))
    }
}

/// Runs all that comes before `step`. Gives the file that it is to read as its input.
fn prepare(
    ctx: &Context,
    test: &Subject,
    built: &BuiltTests,
    script: &Script,
    step: &Invocation,
) -> Result<Option<Utf8PathBuf>> {
    let mut lines = Vec::from_iter(script.lines[..step.line].iter().map(|it| it.text.clone()));
    let commands = &script.lines[step.line].commands;
    let redirect = commands[step.command]
        .redirects
        .iter()
        .find(|(operator, _)| operator == "<");
    let mut stdin = redirect.map(|(_, file)| step.cwd.join(file));
    if let Some(last) = commands[..step.command].last() {
        let mut line = shell_text(&commands[..step.command], |it| posix_words([it]));
        if last.then == "|" {
            let piped = stdin.insert(format!("{}.stdin", script.temporary).into());
            line = format!("{line} > {}", posix_words([piped.as_str()]));
        }
        lines.push(line);
    }
    test.run_lines(ctx, built, &lines).map(|()| stdin)
}

/// With a validator to run too, Clang's driver compiles in a child, where no
/// breakpoint would be hit. Gives that child's command.
fn front_end(step: &Invocation) -> Option<Vec<String>> {
    if !step.name().starts_with("clang") || step.argv.iter().any(|it| it == "-cc1") {
        return None;
    }
    let mut command = Environment::from_iter(&step.variables).command(&step.argv[0]);
    command
        .args(&step.argv[1..])
        .arg("-###")
        .current_dir(&step.cwd);
    let stderr = Process::new(&mut command).output().ok()?.stderr;
    let stderr = String::from_utf8_lossy(&stderr);
    let job = stderr.lines().find(|it| it.contains("\"-cc1\""));
    shlex::split(job.filter(|_| !stderr.contains("(in-process)"))?)
}

/// The worktrees that `program` may be compiled from, the likeliest first.
fn sources(ctx: &Context, project: &Project, program: &Utf8Path) -> Result<Vec<Utf8PathBuf>> {
    let is_builder = |job: &&Job| program.starts_with(job.tree.dir());
    let is_installed =
        |job: &&Job| job.worktree.kind() == Kind::Llvm && program.starts_with(project.llvm_bin());
    let builder = project
        .jobs()
        .find(is_builder)
        .or(project.jobs().find(is_installed));
    let Some(job) = builder else {
        ctx.note(format!(
            "{program} is not built from a worktree, so its sources may not be found"
        ));
        return Ok(Vec::new());
    };
    let build_type = job.build_type(ctx)?.value;
    if !["Debug", "RelWithDebInfo"].contains(&build_type.as_str()) {
        let name = shell_words([job.worktree.name()]);
        ctx.warn(format!(
            "{} is a {build_type} build, with no debug info; `hd link --in {name} --build-type \
             RelWithDebInfo` changes that",
            job.tree.dir()
        ));
    }
    let worktrees = std::iter::once(&job.worktree).chain(&job.companions);
    Ok(worktrees.map(|it| it.path().into()).collect())
}
