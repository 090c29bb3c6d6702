//! Prints what a compiler makes of a shader, or how two compilers differ in that.

use camino::Utf8PathBuf;

use super::compile::refuse_outputs;
use super::side::Side;
use super::{Emit, ShaderCompiler};
use crate::{BuildFlags, Engine, Plan, Result, Target, check};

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

impl Engine {
    /// Brings the compilers up to date, and compiles. Nothing is pinned.
    pub fn plan_shader(&self, request: &ShaderRequest) -> Result<Plan<ShaderOutcome>> {
        let (request, ctx) = (
            request.clone(),
            check::flags(self, &request.flags, &request.target)?,
        );
        refuse_outputs(&request.arguments)?;
        let worktree = ctx.find(request.target.spec.as_deref())?;
        let own = Side::of(&ctx, &request)?;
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
