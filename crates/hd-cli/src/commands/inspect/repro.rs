//! `hd repro`.

use camino::Utf8PathBuf;
use hlsl_engine::ReproRequest;
use serde_json::json;

use crate::args::BuildOptions;
use crate::commands::runs::test_json;
use crate::output::counted;
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "TEST", required = true)]
    test: Vec<String>,
    /// The archive to write: a .zip, .tar.gz or .tgz
    #[arg(short, long, value_name = "FILE")]
    output: Utf8PathBuf,
    /// Add the compiler, offloader and the other programs that it runs
    #[arg(long)]
    with_tools: bool,
    /// Replace FILE if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    build: BuildOptions,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let mut request = ReproRequest::default();
    (request.target, request.flags) = args.build.parts();
    (request.test, request.output) = (args.test.clone(), args.output.clone());
    (request.with_tools, request.force) = (args.with_tools, args.force);
    let plan = ctx.engine.plan_repro(&request)?;
    ctx.carry_out(plan, args.build.run.dry, |it| {
        let files = counted(it.files.len(), "file");
        ctx.out.note(format!(
            "it has {files}, among them run.sh and this report.md"
        ));
        let json = json!({
            "path": it.path,
            "files": it.files,
            "markdown": it.markdown,
            "test": test_json(&it.result),
        });
        ctx.out.result(json, || it.markdown.clone())
    })
}
