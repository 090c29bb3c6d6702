//! `hd manual-pages`.

use camino::Utf8PathBuf;
use clap::CommandFactory;
use serde_json::json;

use crate::args::DryRun;
use crate::cli::Cli;
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Where to put hd.1 and a page for each command
    #[arg(value_name = "DIR")]
    dir: Utf8PathBuf,
    #[command(flatten)]
    dry: DryRun,
}

pub fn write(ctx: &Context, args: &Args) -> Outcome {
    let dir = hlsl_fs::resolve_path(&ctx.cwd.join(&args.dir));
    let runner = ctx.runner(args.dry);
    runner.run_own(format!("write the manual pages in {dir}"), || {
        fs_err::create_dir_all(&dir)?;
        clap_mangen::generate_to(Cli::command(), &dir)
    })?;
    ctx.out.finish(&runner, json!({ "dir": dir }), String::new)
}
