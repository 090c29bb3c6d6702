//! `hd shader`.

use hlsl_engine::{ShaderCompiler, ShaderOutcome, ShaderRequest};

use crate::args::BuildOptions;
use crate::output::{BOLD, coloured_diff};
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// A test, or any .hlsl file
    #[arg(value_name = "TEST", required = true)]
    test: Vec<String>,
    /// More options for the compiler
    #[arg(last = true, value_name = "OPTIONS")]
    arguments: Vec<String>,
    /// What to print [default: what the test makes; for a file, spirv]
    #[arg(long, value_name = "FORM")]
    emit: Option<Emit>,
    /// Compare with clang, dxc, system[:VERSION], or a worktree's compiler
    #[arg(long, value_name = "OTHER")]
    diff: Option<String>,
    /// [default: the suite's; for a file, the worktree's]
    #[arg(long, value_name = "NAME")]
    compiler: Option<Compiler>,
    #[command(flatten)]
    build: BuildOptions,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Emit {
    Ast,
    Ir,
    Spirv,
    Dxil,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Compiler {
    Clang,
    Dxc,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let mut request = ShaderRequest::default();
    (request.target, request.flags) = args.build.parts();
    (request.test, request.arguments) = (args.test.clone(), args.arguments.clone());
    request.diff = args.diff.clone();
    request.emit = args.emit.map(|emit| match emit {
        Emit::Ast => hlsl_engine::Emit::Ast,
        Emit::Ir => hlsl_engine::Emit::Ir,
        Emit::Spirv => hlsl_engine::Emit::Spirv,
        Emit::Dxil => hlsl_engine::Emit::Dxil,
    });
    request.compiler = args.compiler.map(|compiler| match compiler {
        Compiler::Clang => ShaderCompiler::Clang,
        Compiler::Dxc => ShaderCompiler::Dxc,
    });
    let plan = ctx.engine.plan_shader(&request)?;
    ctx.carry_out(plan, args.build.run.dry, |outcome| {
        if outcome.diff.as_deref() == Some("") {
            ctx.out
                .note("the two are the same, but for how ids are numbered");
        }
        ctx.out.result(&outcome, || text(&outcome))
    })
}

fn text(outcome: &ShaderOutcome) -> String {
    match (&outcome.diff, outcome.shaders.as_slice()) {
        (Some(diff), _) => coloured_diff(diff),
        (None, [only]) => only.text.clone(),
        (None, all) => {
            let titled = all
                .iter()
                .map(|it| format!("{BOLD}; {}{BOLD:#}\n{}", it.source, it.text));
            Vec::from_iter(titled).join("\n")
        }
    }
}
