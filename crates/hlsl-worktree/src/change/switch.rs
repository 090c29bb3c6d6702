//! Moves a checkout to another commit, with its submodules, and over no work.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use super::submodules::{self, Existing};
use super::writer::GitWriter;
use crate::git::Git;
use crate::{Result, content, status};

/// The tracked files that differ from HEAD, as `git status` shows them.
pub(super) fn visible_edits(git: Git) -> Result<Vec<Utf8PathBuf>> {
    let question = [
        &status::TRACKED_CHANGES[..],
        &["--ignore-submodules=untracked"],
    ];
    Ok(status::paths_in(&git.read(question.concat())?).collect())
}

/// Those too that `skip-worktree` or `assume-unchanged` hide, but for `.gitignore`.
pub(super) fn edits(checkout: &Utf8Path, env: &Environment) -> Result<Vec<Utf8PathBuf>> {
    Ok(Vec::from_iter(content::changed_files(
        checkout,
        &[],
        &[],
        env,
    )?))
}

/// The user's files that going `from` one commit `to` another would replace, in a
/// checkout with no [`edits`]. Told from git's files, since its message is translated.
pub(super) fn in_the_way(
    checkout: &Utf8Path,
    (from, to): (&str, &str),
    env: &Environment,
) -> Result<Vec<Utf8PathBuf>> {
    let git = Git::new(checkout, env);
    let diff = git.read(["diff-tree", "-r", "-z", "--name-status", from, to])?;
    let (fields, mut files) = (Vec::from_iter(diff.split('\0')), Vec::new());
    for change in fields.chunks_exact(2) {
        let (is_added, name) = (change[0] == "A", change[1]);
        let is_file = (checkout.join(name).symlink_metadata()).is_ok_and(|it| !it.is_dir());
        let is_edited = || {
            let old = git.ask(["rev-parse", &format!("{from}:{name}")])?;
            Ok::<_, crate::Error>(old != git.ask(["hash-object", "--", name])?)
        };
        if is_file && (is_added || (name == ".gitignore" && is_edited()?)) {
            files.push(name.into());
        }
    }
    Ok(files)
}

/// Runs the `git merge` or `git checkout` that `how` starts.
pub(super) fn files(writer: &GitWriter, path: &Utf8Path, how: &[&str], to: &str) -> Result<()> {
    run(
        writer,
        path,
        &[how, &["--quiet", "--no-overwrite-ignore", to]].concat(),
    )
}

/// Brings the submodules along, or else takes the checkout back to `from`.
pub(super) fn align_submodules(writer: &GitWriter, path: &Utf8Path, from: &str) -> Result<()> {
    let aligned = submodules::fill(path, Existing::Align, writer.env, writer.observer);
    if aligned.is_err() {
        // Submodules that lag behind would pass for local changes from now on.
        back(writer, path, from)?;
    }
    aligned
}

/// Undoes a move. It runs to its end, even after an interrupt.
pub(super) fn back(writer: &GitWriter, path: &Utf8Path, from: &str) -> Result<()> {
    let reset = [
        "reset",
        "--quiet",
        "--no-recurse-submodules",
        "--keep",
        from,
    ];
    writer.change(path, &reset)?;
    submodules::fill(path, Existing::Align, writer.env, &())
}

fn run(writer: &GitWriter, path: &Utf8Path, args: &[&str]) -> Result<()> {
    let git = writer.git(path);
    let workers = git.checkout_workers()?;
    let args = [&["-c", &workers, "-c", "submodule.recurse=false"], args].concat();
    // A blobless clone fetches as it checks out, and may need the terminal.
    match git.ask(["config", "--get-regexp", r"^remote\..*\.promisor$"])? {
        Some(_) => writer.transfer(path, &args),
        None => writer.change(path, &args),
    }
}
