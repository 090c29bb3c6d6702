//! How much history a clone has, and getting the rest.

use camino::Utf8Path;
use hlsl_fs::Environment;

use super::remote;
use crate::git::Git;
use crate::{Effect, Kind, Plan, Result, Workspace};

/// How much of a repository's history to clone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CloneDepth {
    /// The last two commits of the default branch.
    #[default]
    Shallow,
    /// Every commit of every branch. Old files are fetched when needed.
    Blobless,
    /// Everything.
    Full,
}

impl Workspace {
    /// Plans to fetch a repository's whole history, with its other branches.
    pub fn plan_fetch_history(&self, kind: Kind) -> Result<Plan> {
        let mut plan = Plan::default();
        deepen(
            &mut plan,
            &self.sound_root(kind)?.path,
            CloneDepth::Full,
            self.env(),
        )?;
        Ok(plan)
    }
}

pub(crate) fn is_shallow(git: Git) -> Result<bool> {
    Ok(git.read(["rev-parse", "--is-shallow-repository"])? == "true")
}

pub(crate) fn deepen(
    plan: &mut Plan,
    checkout: &Utf8Path,
    history: CloneDepth,
    env: &Environment,
) -> Result<()> {
    let git = Git::new(checkout, env);
    let (remote, name) = (
        remote::required(checkout, env)?,
        checkout.file_name().unwrap_or_default(),
    );
    // A shallow clone follows one branch, even after `--unshallow`.
    let every_branch = remote::refspec(&remote, "*");
    let mut fetch = vec!["fetch", "--progress", "--no-recurse-submodules"];
    if is_shallow(git)? {
        fetch.push("--unshallow");
        fetch.extend((history == CloneDepth::Blobless).then_some("--filter=blob:none"));
    }
    fetch.extend(["--", &remote, &every_branch]);
    plan.git(
        format!("fetch the history of {name}"),
        checkout,
        &fetch,
        remote::fetch,
    )
    .long();

    let key = format!("remote.{remote}.fetch");
    let refspecs = git.ask(["config", "--get-all", &key])?.unwrap_or_default();
    if !refspecs.lines().any(|refspec| refspec == every_branch) {
        let reason = format!("follow every branch of {remote} in {name}");
        // Takes the place of single branches, and of no other refspec.
        let single = r"^\+?refs/heads/[^*]*:refs/remotes/";
        plan.change(
            reason,
            checkout,
            &["config", "--replace-all", &key, &every_branch, single],
        );
    }
    let checkout = checkout.to_owned();
    plan.step(format!("count the commits of {name}"), move |writer| {
        let count = writer
            .git(&checkout)
            .read(["rev-list", "--count", "--remotes"])?;
        let commits = count.parse().unwrap_or_default();
        writer.report(&checkout, Effect::Deepened { commits });
        Ok(())
    });
    Ok(())
}
