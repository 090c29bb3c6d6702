//! What the superproject records of its submodules.

use camino::Utf8PathBuf;
use hlsl_fs::Environment;

use super::remote;
use super::writer::GitWriter;
use crate::git::Git;
use crate::gitmodules::Module;
use crate::links::Links;
use crate::{CloneDepth, Effect, Plan, Result, Workspace};

/// One submodule, as it should be.
#[derive(Clone)]
pub(crate) struct WantedCheckout {
    pub root: Utf8PathBuf,
    pub module: Module,
    /// With a relative URL resolved.
    pub url: String,
    /// Whether `.gitmodules` has it.
    pub declared: bool,
    /// The commit that the superproject records.
    pub commit: Option<String>,
}

impl WantedCheckout {
    pub(super) fn place(&self) -> Utf8PathBuf {
        self.root.join(&self.module.path)
    }
}

/// A URL that starts with `./` or `../` is relative to the superproject's own.
pub(crate) fn resolve_url(workspace: &Workspace, url: &str) -> Result<String> {
    if !url.starts_with("./") && !url.starts_with("../") {
        return Ok(url.into());
    }
    let git = Git::new(workspace.root(), workspace.env());
    let own = git.config("remote.origin.url")?;
    let own = own.unwrap_or_else(|| workspace.root().to_string());
    let mut resolved = format!("{}/", own.trim_end_matches('/'));
    for part in url.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." {
            resolved.pop();
            resolved.truncate(
                resolved
                    .rfind(|it| it == ':' || std::path::is_separator(it))
                    .map_or(0, |end| end + 1),
            );
        } else {
            resolved.extend([part, "/"]);
        }
    }
    resolved.pop();
    Ok(resolved)
}

/// Passes on a URL that was changed in `.gitmodules`. The superproject's
/// settings remember the last one, so a remote that the user changed stays.
pub(crate) fn sync_url(plan: &mut Plan, wanted: &WantedCheckout, env: &Environment) -> Result<()> {
    let key = wanted.module.key("url");
    let is_changed = |known: &String| wanted.declared && *known != wanted.url;
    if known_url(wanted, env)?.filter(is_changed).is_none() {
        return Ok(());
    }
    let (reason, url) = (
        format!("sync the URL of {}", wanted.module.path),
        wanted.url.clone(),
    );
    let (place, wanted) = (wanted.place(), wanted.clone());
    plan.step(reason, move |writer| {
        let place = wanted.place();
        if Links::of(&place).is_some_and(|links| links.mutual)
            && let Some(remote) = remote::name(writer.git(&place))?
        {
            writer.change(&place, &["remote", "set-url", "--", &remote, &wanted.url])?;
        }
        writer.change(&wanted.root, &["config", "--", &key, &wanted.url])
    })
    .reports(&place, Effect::Synced { url });
    Ok(())
}

fn known_url(wanted: &WantedCheckout, env: &Environment) -> Result<Option<String>> {
    match wanted.root.join(".git").exists() {
        true => Git::new(&wanted.root, env).config(&wanted.module.key("url")),
        false => Ok(None),
    }
}

/// Records a checkout as a submodule. This comes after the clone, so a URL
/// that does not work is never written down, where it would beat the settings.
pub(crate) fn register(
    plan: &mut Plan,
    wanted: &WantedCheckout,
    was_there: bool,
    history: Option<CloneDepth>,
    env: &Environment,
) -> Result<()> {
    let name = &wanted.module.path;
    let in_head = ["rev-parse", "--quiet", "--verify", &format!("HEAD:{name}")];
    let is_committed =
        wanted.commit.is_some() && Git::new(&wanted.root, env).ask(in_head)?.is_some();
    if known_url(wanted, env)?.is_none() {
        let wanted = wanted.clone();
        plan.step(format!("initialise the submodule {name}"), move |writer| {
            let set = |key, value| {
                writer.change(
                    &wanted.root,
                    &["config", "--", &wanted.module.key(key), value],
                )
            };
            set("active", "true")?;
            set("url", &wanted.url)
        });
    }
    if !wanted.declared || !is_committed {
        let shallow = !was_there && history.unwrap_or_default() == CloneDepth::Shallow;
        let (place, wanted) = (wanted.place(), wanted.clone());
        let step = plan.step(
            format!("commit {name} to the superproject"),
            move |writer| {
                if !wanted.declared {
                    declare(writer, &wanted, shallow)?;
                }
                commit(writer, &wanted)
            },
        );
        if was_there {
            step.reports(&place, Effect::Adopted);
        }
    }
    Ok(())
}

fn declare(writer: &GitWriter, wanted: &WantedCheckout, shallow: bool) -> Result<()> {
    let WantedCheckout { module, root, .. } = wanted;
    let mut settings = vec![("path", module.path.as_str())];
    settings.extend(shallow.then_some(("shallow", "true")));
    // Work in a checkout is no change to the workspace.
    settings.push(("ignore", "all"));
    // Last, since an entry counts as declared once it has a URL.
    settings.push(("url", module.url.as_deref().unwrap_or(&wanted.url)));
    settings.into_iter().try_for_each(|(key, value)| {
        writer.change(
            root,
            &[
                "config",
                "--file=.gitmodules",
                "--",
                &module.key(key),
                value,
            ],
        )
    })
}

/// Commits these two paths, and nothing else that the user has staged.
fn commit(writer: &GitWriter, wanted: &WantedCheckout) -> Result<()> {
    let (root, name) = (&wanted.root, wanted.module.path.as_str());
    let head = writer
        .git(&wanted.place())
        .read(["rev-parse", "--verify", "HEAD"])?;
    let entry = format!("160000,{head},{name}");
    writer.change(
        root,
        &[
            "update-index",
            "--add",
            "--cacheinfo",
            &entry,
            "--",
            ".gitmodules",
        ],
    )?;

    let mut args = vec!["--literal-pathspecs", "-c", "maintenance.auto=false"];
    // A newcomer may not have told git who they are yet.
    if writer
        .git(root)
        .ask(["var", "GIT_COMMITTER_IDENT"])?
        .is_none()
    {
        args.extend(["-c", "user.name=hd", "-c", "user.email=hd@example.invalid"]);
    }
    let message = format!("Add {name}");
    args.extend([
        "commit",
        "--quiet",
        "--no-verify",
        "--no-gpg-sign",
        "--allow-empty",
    ]);
    args.extend(["--message", &message, "--", ".gitmodules", name]);
    writer.change(root, &args)
}
