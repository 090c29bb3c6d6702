//! What the cache and the memory limit add to each configure and build.

use hlsl_build::cache::{self, CompilerCache, Compiles, Launcher, Tally};
use hlsl_build::memory::{self, KilledJob};
use hlsl_build::{Arguments, Configuration, Error, Step, StepKind, TemplateName};
use hlsl_fs::Environment;

use crate::output::{counted, shell_line};
use crate::pipeline::{Job, Session};
use crate::{Context, Failure, Outcome};

const LINK_JOBS: &str = "LLVM_PARALLEL_LINK_JOBS";

/// The cache for a tree with these arguments.
pub fn select(ctx: &Context, arguments: &Arguments) -> Result<CompilerCache, Failure> {
    let settings = ctx.settings()?;
    CompilerCache::select(&settings.cache()?, arguments, &ctx.env).map_err(|error| {
        let key = match error {
            cache::Error::NotInstalled { program } if program.ends_with("cache") => "cache",
            cache::Error::NotInstalled { .. } | cache::Error::SccacheCannotDistribute { .. } => {
                "distribute"
            }
            _ => "team-cache",
        };
        let origin = settings.origin(key);
        Failure::from(error).hint(format!("`{key}` is set by {origin}"))
    })
}

/// Adds the launcher and the link limit. Starts no process, and writes nothing.
pub fn extend(ctx: &Context, job: &Job, configuration: &mut Configuration) -> Outcome {
    let cache = select(ctx, configuration.arguments())?;
    configuration.add(launcher(&cache, job).cmake_arguments());
    if job.template != TemplateName::Offload {
        let fit = |limit| memory::link_jobs_argument(limit, configuration.arguments());
        let argument = memory::limit().and_then(fit);
        configuration.add(argument);
    }
    Ok(())
}

fn launcher(cache: &CompilerCache, job: &Job) -> Launcher {
    let launcher = cache.launcher(job.worktree.path(), job.tree.dir());
    match job.companions.first() {
        Some(other) => launcher.with_other_worktree(other.kind().name(), other.path()),
        None => launcher,
    }
}

/// Runs one step of a job: a removal, CMake, Ninja or an install.
pub fn run_step(
    session: &Session,
    job: &Job,
    configuration: &Configuration,
    step: Step,
    mut env: Environment,
) -> Outcome {
    let (ctx, kind) = (session.ctx, step.kind());
    let uses_compiler = [StepKind::Configure, StepKind::Build, StepKind::Install].contains(&kind);
    if !uses_compiler || session.args.dry.dry_run {
        session.runner.run(step, &env)?;
        return Ok(());
    }
    let cache = select(ctx, job.users_configuration(ctx)?.arguments())?;
    let launcher = launcher(&cache, job);
    launcher.install()?;
    launcher.apply(&mut env);
    if let Some(own) = cache.own_launcher().filter(|_| kind == StepKind::Configure) {
        let note = format!("your launcher ({own}) is used, and hd's cache settings are not");
        ctx.out.note(note);
    }
    let tally = Tally::start(job.tree.dir());
    if let Err(error) = session.runner.run(step, &env) {
        let killed = match &error {
            Error::Failed { output, .. } => memory::killed_job(output),
            _ => None,
        };
        return Err(match killed {
            Some(killed) => out_of_memory(job, configuration, &killed),
            None => error.into(),
        });
    }
    if let Some(compiles) = tally.finish() {
        report(ctx, &compiles);
    }
    Ok(())
}

fn report(ctx: &Context, compiles: &Compiles) {
    if compiles.team_cache_failed {
        ctx.out
            .warn("the team cache was not reached, so this build went on without it");
    }
    let time = match compiles.elapsed.as_secs() {
        ..60 => format!("{:.1} s", compiles.elapsed.as_secs_f64()),
        seconds => format!("{} min {} s", seconds / 60, seconds % 60),
    };
    let hits = match compiles.hits {
        Some(hits) => {
            let percent = 100 * hits / compiles.count;
            format!(", {} ({percent}%)", counted(hits, "cache hit"))
        }
        None => String::new(),
    };
    let count = counted(compiles.count, "compile");
    ctx.out.step(format!("built in {time}: {count}{hits}"));
}

fn out_of_memory(job: &Job, configuration: &Configuration, killed: &KilledJob) -> Failure {
    let message = format!(
        "making {} in {} was killed by signal 9: probably out of memory",
        killed.output,
        job.tree.dir()
    );
    let failure = Failure::failed("out-of-memory", message)
        .hint("run it again with fewer jobs, such as `-j 1`, or set `jobs` in hd.toml");
    if killed.is_compile {
        return failure;
    }
    let failure = failure.hint("with `--build-type Release`, a link needs far less");
    let links = configuration.arguments().value(LINK_JOBS);
    if links.is_none_or(|links| links == "1") || job.template == TemplateName::LlvmDist {
        return failure;
    }
    let mut words = vec!["hd", "configure", "--in", job.worktree.name()];
    words.extend(job.profile.iter().flat_map(|name| ["--profile", name]));
    let command = format!("{} -- -D{LINK_JOBS}=1", shell_line(words));
    failure.suggest("or link one program at a time", command)
}
