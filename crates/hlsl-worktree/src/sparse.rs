use camino::Utf8Path;
use hlsl_fs::Environment;
use hlsl_process::CancelToken;

use crate::Result;
use crate::git::Git;

/// Fills the empty directory `into` with some files and directories of a tag
/// in the repository at `url`. It transfers no history and, if the server can
/// filter, no other file. The result is plain files, not a repository.
///
/// `paths` are relative to the repository's top; one that the tag lacks is
/// left out. After an error, `into` is fit only to be deleted.
pub fn fetch_tag_files(
    url: &str,
    tag: &str,
    paths: &[&str],
    into: &Utf8Path,
    env: &Environment,
) -> Result<()> {
    fetch_tag_files_until(url, tag, paths, into, env, &CancelToken::default())
}

/// As [`fetch_tag_files`], stopping git once `cancel` is cancelled.
pub fn fetch_tag_files_until(
    url: &str,
    tag: &str,
    paths: &[&str],
    into: &Utf8Path,
    env: &Environment,
    cancel: &CancelToken,
) -> Result<()> {
    let is_cancelled = || cancel.is_cancelled();
    let git = Git::new(into, env).until(&is_cancelled);
    let git_dir = into.join(".git");
    git.read(["init", "--quiet", "--template="])?;
    for (key, value) in [
        ("remote.origin.url", url),
        ("core.sparseCheckout", "true"),
        ("core.sparseCheckoutCone", "false"),
        // Nothing may go on in the background: the repository is deleted below.
        ("core.fsmonitor", "false"),
        ("maintenance.auto", "false"),
    ] {
        git.read(["config", "--", key, value])?;
    }
    let patterns: String = paths.iter().map(|path| format!("/{path}\n")).collect();
    hlsl_fs::replace(&git_dir.join("info/sparse-checkout"), patterns)?;

    let tag = format!("refs/tags/{tag}");
    let least = ["--depth=1", "--filter=blob:none", "--no-tags"];
    git.read([&["fetch"], &least[..], &["origin", &tag]].concat())?;
    git.read(["read-tree", "-m", "-u", "FETCH_HEAD"])?;
    Ok(fs_err::remove_dir_all(git_dir)?)
}
