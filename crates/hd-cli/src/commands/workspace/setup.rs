//! `hd setup`.

use camino::Utf8PathBuf;
use hlsl_worktree::{CloneDepth, Kind, SetupOptions, Workspace};

use super::{Change, kinds};
use crate::args::DryRun;
use crate::settings::Settings;
use crate::{Context, Failure, Outcome};

#[derive(clap::Args)]
pub struct Args {
    /// [default: the workspace you are in, else the current directory]
    dir: Option<Utf8PathBuf>,
    /// Take only these repositories
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', value_parser = kinds())]
    only: Vec<Kind>,
    /// How much history to clone [default: shallow]
    #[arg(long, value_name = "DEPTH")]
    history: Option<Depth>,
    #[command(flatten)]
    dry: DryRun,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Depth {
    Shallow,
    Blobless,
    Full,
}

pub fn run(ctx: &Context, args: &Args) -> Outcome {
    let workspace = Workspace::open_new(&root(ctx, args)?, &ctx.env)?;
    ctx.out.shorten_under(workspace.root());
    let settings = Settings::load(Some(workspace.root()), &ctx.env)?;
    let mut options = SetupOptions::default();
    options.only = args.only.clone();
    options.history = args.history.map(|depth| match depth {
        Depth::Shallow => CloneDepth::Shallow,
        Depth::Blobless => CloneDepth::Blobless,
        Depth::Full => CloneDepth::Full,
    });
    for kind in Kind::ALL {
        let Some(url) = settings.url(kind) else {
            continue;
        };
        if workspace.url(kind, Some(url))? != url {
            let directory = kind.directory();
            ctx.out.note(format!(
                "the URL of {directory} comes from .gitmodules, not from the settings"
            ));
        }
        options.urls.insert(kind, url.into());
    }
    let change = Change::new(ctx, &workspace, args.dry);
    let done = change.apply(|it| it.plan_setup(&options));
    done.map_err(|failure| match failure.kind {
        "git" => failure.hint("the same command resumes; a URL comes from .gitmodules, else from [repos.KIND] in the settings"),
        _ => failure,
    })
}

fn root(ctx: &Context, args: &Args) -> Result<Utf8PathBuf, Failure> {
    if let Some(dir) = &args.dir {
        return Ok(ctx.cwd.join(dir));
    }
    // In a dev shell, HLSL_DEV_ROOT would take a setup meant for here elsewhere.
    let mut env = ctx.env.clone();
    env.remove("HLSL_DEV_ROOT");
    let found = Workspace::discover(&ctx.cwd, &env).map(|found| found.root().to_owned());
    let root = found.as_ref().unwrap_or(&ctx.cwd);
    let is_home = env
        .get("HOME")
        .is_some_and(|home| hlsl_fs::resolve_path(home.as_ref()) == *root);
    let is_other_project =
        found.is_err() && root.join(".git").exists() && root.read_dir()?.count() > 1;
    if is_home || is_other_project {
        let what = if is_home {
            "your home directory"
        } else {
            "another git repository"
        };
        return Err(Failure::refused("workspace", format!("{root} is {what}"))
            .suggest("name a new directory", "hd setup hlsl")
            .suggest("or commit the submodules here after all", "hd setup ."));
    }
    Ok(root.clone())
}
