//! A shader and a compiler, as one side of a diff.

use camino::Utf8PathBuf;
use hlsl_process::Step;
use hlsl_resolve::Key;
use hlsl_worktree::Error::NoMatch;
use hlsl_worktree::{Kind, Spec, Worktree};

use super::compile::Compile;
use super::compiler::CompilerSource;
use super::subject::Subject;
use super::{Emit, ShaderCompiler, ShaderListing, ShaderRequest, compiles};
use crate::context::Context;
use crate::executor::Executor;
use crate::project::{Dxc, Llvm, SystemLlvm};
use crate::{Error, Result, Target, check};

pub(super) enum Side {
    /// With a compiler to use in place of the test's own.
    Test(Box<Subject>, Option<CompilerSource>),
    File(Utf8PathBuf, CompilerSource),
}

impl Side {
    /// The side that the request itself names.
    pub(super) fn of(ctx: &Context, request: &ShaderRequest) -> Result<Self> {
        let target = &request.target;
        let Some(file) = plain_file(ctx, &request.test)? else {
            let test = Subject::find(ctx, target, &request.test, request.compiler)?;
            return Ok(Self::Test(test.into(), None));
        };
        let (resolver, worktree) = check::target(ctx, target)?;
        let compiler = request
            .compiler
            .unwrap_or(ShaderCompiler::usual_in(&worktree));
        let source = CompilerSource::of(
            ctx,
            (&resolver, &worktree),
            target.profile.as_deref(),
            compiler,
        );
        Ok(Self::File(file, source?))
    }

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
    pub(super) fn other(&self, ctx: &Context, request: &ShaderRequest, word: &str) -> Result<Self> {
        let mut target = request.target.clone();
        if let Self::Test(test, _) = self {
            target.spec = Some(test.project.target.path().to_string());
        }
        let (name, version) = word
            .split_once(':')
            .map_or((word, None), |(a, b)| (a, Some(b)));
        let (mut compiler, mut source) = (self.compiler(), None);
        let bin_dir = hlsl_fs::resolve_path(&ctx.cwd.join(word));
        match ShaderCompiler::of_program(word) {
            Some(named) if named == compiler => return Err(Error::SameSide(word.into())),
            Some(named) => compiler = named,
            None if name == "system" => {
                source = Some(CompilerSource::Distribution(Llvm::System(
                    SystemLlvm::find(ctx, version)?,
                )));
            }
            None if bin_dir.join(ShaderCompiler::Dxc.file_name()).is_file() => {
                if self.lacks_dxc() {
                    target.choices.insert(Key::Dxc, bin_dir.to_string());
                }
                source = Some(CompilerSource::Dxc(Dxc { bin_dir, job: None }.into()));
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
    pub(super) fn listings(
        &self,
        executor: &Executor,
        target: &Worktree,
        request: &ShaderRequest,
        emit: Option<Emit>,
    ) -> Result<Option<(Emit, Vec<ShaderListing>)>> {
        let (ctx, extra) = (executor.ctx, &request.arguments);
        let list = |compiles: Vec<Compile>, disassembler: Option<Utf8PathBuf>| {
            if executor.is_preview() {
                let compiler = self.compiler();
                executor.list([Step::new(format!("compile the shader with {compiler}"))]);
                return Ok(None);
            }
            let emit = emit.unwrap_or(compiles[0].usual_emit());
            let listings = compiles
                .iter()
                .map(|it| it.listing(ctx, emit, extra, disassembler.as_deref()));
            Ok(Some((emit, listings.collect::<Result<_>>()?)))
        };
        let (test, source) = match self {
            Self::Test(test, source) => (test, source),
            Self::File(file, source) => {
                let compiles = vec![compiles::of_file(ctx, file, source, extra)?];
                return source.provide(executor, target, &[], || {
                    list(compiles, ctx.env.which("spirv-dis"))
                });
            }
        };
        // First, since its locks come before those of the tree that holds the sources.
        if let Some(source) = source {
            source.provide(executor, target, &[], || Ok(()))?;
        }
        let built = test.build(executor)?;
        let mut compiles = match executor.is_preview() {
            true => Vec::new(),
            false => compiles::of_test(ctx, test, &built)?,
        };
        if let Some(source) = source {
            compiles
                .iter_mut()
                .for_each(|it| it.move_to(&source.bin_dir()));
        }
        list(compiles, test.project.find_program("spirv-dis", &ctx.env))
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
