//! Prints what a compiler makes of a shader, or how two compilers differ in that.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::lit::Invocation;
use hlsl_fs::Environment;
use hlsl_process::Step;
use hlsl_resolve::Key;
use hlsl_triage::Stage;
use hlsl_worktree::Error::NoMatch;
use hlsl_worktree::{Kind, Spec, Worktree};

use super::compile::Compile;
use super::compiler::CompilerSource;
use super::subject::Subject;
use super::{Emit, ShaderCompiler};
use crate::context::Context;
use crate::executor::Executor;
use crate::project::{Llvm, SystemLlvm};
use crate::{BuildFlags, Engine, Error, Event, Plan, Result, Target, check};

/// Asks for a shader to be compiled and printed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ShaderRequest {
    /// Whose compiler and test.
    pub target: Target,
    /// How to run the programs.
    pub flags: BuildFlags,
    /// A test, as [`Engine::show`] takes it, or an `.hlsl` file.
    pub test: Vec<String>,
    /// By default, what the test itself makes; for a file, SPIR-V.
    pub emit: Option<Emit>,
    /// By default, that of the test's suite, or of the worktree.
    pub compiler: Option<ShaderCompiler>,
    /// The other side: `clang`, `dxc`, `system[:VERSION]` or a worktree.
    pub diff: Option<String>,
    /// More options for the compiler.
    pub arguments: Vec<String>,
}

/// What came of a [`ShaderRequest`].
#[derive(Debug, serde::Serialize)]
#[non_exhaustive]
pub struct ShaderOutcome {
    /// What the listings are of.
    pub emit: Emit,
    /// One for each compile of the test.
    pub shaders: Vec<ShaderListing>,
    /// The same of the other side.
    pub others: Vec<ShaderListing>,
    /// From these to the others, if asked for. Empty if only their ids differ.
    pub diff: Option<String>,
}

/// What one compile has printed.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct ShaderListing {
    /// The name of the shader's file.
    pub source: String,
    /// Which compiler it is.
    pub compiler: ShaderCompiler,
    /// Its program.
    pub program: Utf8PathBuf,
    /// Its command line.
    pub command: String,
    /// The listing.
    pub text: String,
}

/// One side of a diff.
enum Side {
    /// With a compiler to use in place of the test's own.
    Test(Box<Subject>, Option<CompilerSource>),
    File(Utf8PathBuf, CompilerSource),
}

impl Engine {
    /// Brings the compilers up to date, and compiles. Nothing is pinned.
    pub fn plan_shader(&self, request: &ShaderRequest) -> Result<Plan<ShaderOutcome>> {
        let (request, ctx) = (request.clone(), check::flags(self, &request.flags)?);
        let (resolver, worktree) = check::target(&ctx, &request.target)?;
        let (target, profile) = (&request.target, request.target.profile.as_deref());
        let own = match plain_file(&ctx, &request.test)? {
            Some(file) => {
                let compiler = request
                    .compiler
                    .unwrap_or(ShaderCompiler::usual_in(&worktree));
                Side::File(
                    file,
                    CompilerSource::of(&ctx, (&resolver, &worktree), profile, compiler)?,
                )
            }
            None => Side::Test(
                Subject::find(&ctx, target, &request.test, request.compiler)?.into(),
                None,
            ),
        };
        let other = request
            .diff
            .as_ref()
            .map(|word| own.other(&ctx, &request, word));
        let other = other.transpose()?;
        Ok(Plan::open_ended(ctx, move |executor| {
            let Some((emit, shaders)) =
                own.listings(executor, &worktree, &request, request.emit)?
            else {
                if let Some(other) = &other {
                    other.listings(executor, &worktree, &request, request.emit)?;
                }
                return Ok(None);
            };
            let others = other
                .as_ref()
                .map(|it| it.listings(executor, &worktree, &request, Some(emit)));
            let others = others.transpose()?.flatten().map(|(_, listings)| listings);
            Ok(Some(ShaderOutcome {
                diff: others.as_ref().map(|others| diff(emit, &shaders, others)),
                others: others.unwrap_or_default(),
                emit,
                shaders,
            }))
        }))
    }
}

impl Side {
    fn compiler(&self) -> ShaderCompiler {
        match self {
            Self::File(_, source) | Self::Test(_, Some(source)) => source.compiler(),
            Self::Test(test, None) if test.is_offload() => ShaderCompiler::of_suite(&test.suite),
            Self::Test(test, None) => ShaderCompiler::usual_in(&test.project.target),
        }
    }

    fn lacks_dxc(&self) -> bool {
        matches!(self, Self::Test(test, _) if test.is_offload() && test.project.dxc.is_none())
    }

    /// The side that `word` means, beside this one.
    fn other(&self, ctx: &Context, request: &ShaderRequest, word: &str) -> Result<Self> {
        let mut target = request.target.clone();
        if let Self::Test(test, _) = self {
            target.spec = Some(test.project.target.path().to_string());
        }
        let (name, version) = word
            .split_once(':')
            .map_or((word, None), |(a, b)| (a, Some(b)));
        let (mut compiler, mut source) = (self.compiler(), None);
        match ShaderCompiler::of_program(word) {
            Some(named) if named == compiler => return Err(Error::SameSide(word.into())),
            Some(named) => compiler = named,
            None if name == "system" => {
                source = Some(CompilerSource::Distribution(Llvm::System(
                    SystemLlvm::find(ctx, version)?,
                )));
            }
            None => match worktree_named(ctx, word, compiler)? {
                it if it == ctx.find(target.spec.as_deref())? => {
                    return Err(Error::SameSide(it.name().into()));
                }
                it if it.kind() == Kind::Offload => {
                    target = Target::default();
                    target.spec = Some(it.path().to_string());
                }
                // The suite needs some DXC to say which options it would give one.
                it if it.kind() == Kind::Dxc && self.lacks_dxc() => {
                    compiler = ShaderCompiler::Dxc;
                    target.choices.insert(Key::Dxc, it.path().to_string());
                }
                it => source = Some(CompilerSource::built_in(ctx, &it)?),
            },
        }
        compiler = source.as_ref().map_or(compiler, CompilerSource::compiler);
        Ok(match self {
            Self::Test(test, _) if test.is_offload() => {
                Self::Test(test.moved(ctx, &target, compiler)?.into(), source)
            }
            Self::Test(..) if source.is_some() && compiler == self.compiler() => Self::Test(
                Subject::find(ctx, &target, &request.test, None)?.into(),
                source,
            ),
            Self::Test(..) => {
                return Err(Error::CannotEmit(
                    "this test's options are for its own compiler, so name another worktree of that",
                ));
            }
            Self::File(file, _) => {
                let (resolver, worktree) = check::target(ctx, &target)?;
                let own = || {
                    CompilerSource::of(
                        ctx,
                        (&resolver, &worktree),
                        target.profile.as_deref(),
                        compiler,
                    )
                };
                Self::File(file.clone(), source.map_or_else(own, Ok)?)
            }
        })
    }

    /// `None` in a preview.
    fn listings(
        &self,
        executor: &Executor,
        target: &Worktree,
        request: &ShaderRequest,
        emit: Option<Emit>,
    ) -> Result<Option<(Emit, Vec<ShaderListing>)>> {
        let ctx = executor.ctx;
        let list = |mut compiles: Vec<Compile>, disassembler: Option<Utf8PathBuf>| {
            if executor.is_preview() {
                executor.list([Step::new(format!(
                    "compile the shader with {}",
                    self.compiler()
                ))]);
                return Ok(None);
            }
            let emit = emit.unwrap_or(compiles[0].usual_emit());
            let listings = compiles.iter_mut().map(|compile| {
                compile.argv.extend_from_slice(&request.arguments);
                let (step, is_brief) = (
                    &Step::new(format!("compile with {}", compile.argv[0])),
                    false,
                );
                ctx.emit(Event::Step { step, is_brief });
                compile.listing(ctx, emit, disassembler.as_deref())
            });
            Ok(Some((emit, listings.collect::<Result<_>>()?)))
        };
        let (test, source) = match self {
            Self::Test(test, source) => (test, source),
            Self::File(file, source) => {
                let compile = compile_of_file(ctx, file, source, &request.arguments)?;
                return source.provide(executor, target, &[], || {
                    list(vec![compile], ctx.env.which("spirv-dis"))
                });
            }
        };
        let (built, disassembler) = (
            test.build(executor)?,
            test.project.find_program("spirv-dis", &ctx.env),
        );
        let mut compiles = match executor.is_preview() {
            true => Vec::new(),
            false => compiles_of_test(ctx, test, &built)?,
        };
        let Some(source) = source else {
            return list(compiles, disassembler);
        };
        // The other compiler's locks come before this tree's in the order of locks.
        drop(built);
        compiles
            .iter_mut()
            .for_each(|it| it.move_to(&source.bin_dir()));
        source.provide(executor, target, &[], || list(compiles, disassembler))
    }
}

/// Paired worktrees share a name, and then the compiler's own is meant.
fn worktree_named(ctx: &Context, word: &str, compiler: ShaderCompiler) -> Result<Worktree> {
    let (workspace, spec) = (ctx.workspace()?, Spec::new(word));
    let own = workspace.find(compiler.kind(), &spec, &ctx.cwd);
    match own.or_else(|_| workspace.find_any(&spec, &ctx.cwd)) {
        Err(NoMatch { near, .. }) => Err(Error::NoOtherSide(word.into(), near)),
        Ok(it) if it.kind() == Kind::Golden => Err(Error::NoOtherSide(word.into(), Vec::new())),
        found => Ok(found?),
    }
}

/// An `.hlsl` file, unless it is a lit test of some worktree.
fn plain_file(ctx: &Context, words: &[String]) -> Result<Option<Utf8PathBuf>> {
    let file = hlsl_fs::resolve_path(&ctx.cwd.join(words.join(" ")));
    if !file.is_file()
        || !file
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("hlsl"))
    {
        return Ok(None);
    }
    let holder = ctx.workspace()?.containing(&file);
    let inside = holder.and_then(|it| file.strip_prefix(it.path()).ok());
    let is_among_tests = inside.is_some_and(|it| it.iter().any(|name| name == "test"));
    let is_test = is_among_tests && String::from_utf8_lossy(&fs_err::read(&file)?).contains("RUN:");
    Ok((!is_test).then_some(file))
}

fn compile_of_file(
    ctx: &Context,
    file: &Utf8Path,
    source: &CompilerSource,
    arguments: &[String],
) -> Result<Compile> {
    let compiler = source.compiler();
    let mut argv = vec![source.bin_dir().join(compiler.file_name()).into_string()];
    // As the Vulkan suites have it.
    argv.extend(["-spirv", "-fspv-target-env=vulkan1.3"].map(String::from));
    argv.extend((compiler == ShaderCompiler::Clang).then(|| "-fspv-extension=DXC".into()));
    if !arguments
        .iter()
        .any(|it| it.starts_with("-T") || it.starts_with("/T"))
    {
        let text = String::from_utf8_lossy(&fs_err::read(file)?).to_lowercase();
        let is_compute = text.contains("numthreads") && text.contains("main");
        let profile = if is_compute { "cs_6_6" } else { "lib_6_6" };
        ctx.note(format!(
            "compiling as -T {profile}; give other options after `--`"
        ));
        argv.extend(["-T", profile].map(String::from));
    }
    argv.push(file.to_string());
    Ok(Compile {
        compiler,
        argv,
        cwd: ctx.cwd.clone(),
        env: ctx.env.clone(),
        private_dir: None,
    })
}

/// The test's compiles, of which there is at least one, with their sources in place.
fn compiles_of_test(
    ctx: &Context,
    test: &Subject,
    built: &crate::testing::BuiltTests,
) -> Result<Vec<Compile>> {
    let script = test.script(ctx, built)?;
    let invocations = script.invocations();
    let compiler = |it: &Invocation| ShaderCompiler::of_program(it.name());
    let last = invocations.iter().rfind(|it| compiler(it).is_some());
    let last = last.ok_or_else(|| Error::NoShader(test.title()))?;
    let is_set_up = |line: &usize| {
        let mut programs = invocations.iter().filter(|it| it.line == *line);
        programs.all(|it| Stage::of_program(it.name()) == Stage::Unknown)
    };
    let set_up = (0..last.line)
        .filter(is_set_up)
        .map(|it| script.lines[it].text.clone());
    test.run_lines(ctx, built, &Vec::from_iter(set_up))?;
    let compile = |it: &Invocation| {
        Some(Compile {
            compiler: compiler(it)?,
            argv: it.argv.clone(),
            cwd: it.cwd.clone(),
            env: Environment::from_iter(&it.variables),
            private_dir: Some(script.temporary.clone()),
        })
    };
    Ok(invocations.iter().filter_map(compile).collect())
}

/// A shader that one side lacks differs in every line.
fn diff(emit: Emit, own: &[ShaderListing], others: &[ShaderListing]) -> String {
    let pair = |index: usize| {
        let [a, b] = [own, others].map(|side| match side.get(index) {
            Some(it) => (
                format!("{}, by {}", it.source, it.program),
                it.text.as_str(),
            ),
            None => ("no shader".into(), ""),
        });
        emit.listing_kind().diff((&a.0, a.1), (&b.0, b.1))
    };
    (0..own.len().max(others.len())).map(pair).collect()
}
