//! Brings a submodule of the workspace into being.

use camino::Utf8Path;

use super::history::CloneDepth;
use super::staging::Staging;
use super::submodules::{self, FETCHED, is_empty_dir};
use super::superproject::WantedCheckout;
use super::writer::GitWriter;
use crate::git::Git;
use crate::links::Links;
use crate::{Effect, Error, Kind, Plan, Result, Workspace};

pub(crate) fn plan(
    plan: &mut Plan,
    workspace: &Workspace,
    wanted: &WantedCheckout,
    kind: Option<Kind>,
    history: CloneDepth,
) -> Result<()> {
    let (place, name, env) = (wanted.place(), &wanted.module.path, workspace.env());
    if place.exists() && !is_empty_dir(&place) {
        // All that an interrupted `git clone` leaves is `.git`.
        let is_stump =
            Links::of(&place).is_some_and(|links| links.mutual) && place.read_dir()?.count() == 1;
        let git = Git::new(&place, env);
        let any_ref = ["--git-dir=.git", "for-each-ref", "--count=1"];
        if is_stump
            && git
                .ask(["--git-dir=.git", "rev-parse", "--verify", "HEAD"])?
                .is_some()
        {
            let restore = ["reset", "--quiet", "--hard", "--no-recurse-submodules"];
            plan.change(format!("check out {name}"), &place, &restore);
            return Ok(());
        } else if !is_stump || git.ask(any_ref)?.is_some_and(|found| !found.is_empty()) {
            return Err(Error::Occupied { path: place });
        }
        let stump = place.clone();
        plan.step(
            format!("discard the unfinished clone of {name}"),
            move |_| Ok(hlsl_fs::remove_tree(&stump)?),
        );
    } else if wanted.commit.is_some()
        && submodules::has_leftover(&wanted.root, &wanted.module, env)?
    {
        let wanted = wanted.clone();
        plan.step(
            format!("check out {name} from the repository that git kept"),
            move |writer| submodules::revive(writer, &wanted.root, &wanted.module).map(drop),
        );
        return Ok(());
    }

    let staged = Staging::of(workspace).path(&name.as_str().replace('/', "%"));
    let existing = wanted.root.ancestors().find(|dir| dir.is_dir());
    let workers = Git::new(existing.unwrap_or(&wanted.root), env).checkout_workers()?;
    // Without `--no-local`, a URL that is a plain path ignores the depth.
    let mut clone = vec![
        "-c",
        &workers,
        "clone",
        "--progress",
        "--no-local",
        "--origin=origin",
    ];
    clone.extend(match history {
        CloneDepth::Shallow => Some("--depth=2"),
        CloneDepth::Blobless => Some("--filter=blob:none"),
        CloneDepth::Full => None,
    });
    clone.extend(wanted.commit.as_ref().map(|_| "--no-checkout"));
    clone.extend(["--", &wanted.url, staged.as_str()]);
    plan.transfer(
        format!("clone {name} from {}", wanted.url),
        &wanted.root,
        &clone,
    );

    if let Some(commit) = wanted.commit.clone() {
        let staged = staged.clone();
        plan.step(
            format!("check out {commit:.10}, as the superproject records"),
            move |writer| {
                fetch_commit(writer, &staged, &commit, history)?;
                let checkout = [
                    "-c",
                    &workers,
                    "checkout",
                    "--progress",
                    "--force",
                    "--detach",
                    &commit,
                ];
                writer.transfer(&staged, &checkout)
            },
        )
        .long();
    }
    let (url, target) = (wanted.url.clone(), place.clone());
    plan.step(format!("move {name} into place"), move |_| {
        if let Some(kind) = kind.filter(|kind| !kind.is_at(&staged)) {
            return Err(Error::WrongRepository { url, kind });
        }
        fs_err::create_dir_all(&target)?;
        fs_err::remove_dir(&target)?;
        Ok(hlsl_fs::rename(staged, target)?)
    })
    .reports(
        &place,
        Effect::Cloned {
            url: wanted.url.clone(),
        },
    );
    Ok(())
}

fn fetch_commit(
    writer: &GitWriter,
    clone: &Utf8Path,
    commit: &str,
    history: CloneDepth,
) -> Result<()> {
    if writer.git(clone).commit(commit)?.is_some() {
        return Ok(());
    }
    let by_id = format!("{commit}:{FETCHED}/{commit}");
    let mut fetch = vec!["fetch", "--progress", "--no-tags", "--no-auto-gc"];
    fetch.extend((history == CloneDepth::Shallow).then_some("--depth=2"));
    fetch.extend(["origin", &by_id]);
    writer.transfer(clone, &fetch)
}
