//! `hd manual-pages`.

use camino::Utf8PathBuf;
use hlsl_engine::Step;
use serde_json::json;

use crate::args::DryRun;
use crate::{Context, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// Where to put hd.1 and a page for each command
    #[arg(value_name = "DIR")]
    dir: Utf8PathBuf,
    #[command(flatten)]
    dry: DryRun,
}

pub fn write(ctx: &Context, args: &Args, hd: clap::Command) -> Outcome {
    let dir = hlsl_fs::resolve_path(&ctx.cwd.join(&args.dir));
    let step = Step::new(format!("write the manual pages in {dir}"));
    if args.dry.dry_run {
        return ctx.out.steps(&[step]);
    }
    ctx.out.step(step.reason);
    fs_err::create_dir_all(&dir)?;
    clap_mangen::generate_to(hd, &dir)?;
    ctx.out.result(json!({ "dir": dir }), String::new)
}
