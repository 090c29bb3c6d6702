use camino::Utf8PathBuf;
use hlsl_fs::Environment;
use hlsl_worktree::{Workspace, Worktree};

use crate::git::Git;
use crate::scope::Scope;
use crate::{config, gitignore, program};

/// What indexing has put in a worktree, and can be deleted with no loss: the
/// index's directory, a `codegraph.json` that the user has not edited, and
/// `.gitignore` when the block is its only change. Whatever cannot be shown to
/// be one of these is left out. Writes nothing.
pub fn generated_files(
    workspace: &Workspace,
    worktree: &Worktree,
    env: &Environment,
) -> Vec<Utf8PathBuf> {
    let [index, config, ignore] = [program::dir_name(env), config::FILE_NAME, ".gitignore"]
        .map(|name| worktree.path().join(name));
    let owner = Scope::base(workspace.root(), worktree)
        .and_then(|base| config::ownership(&Git { worktree, env }, &config, &base));
    let block = gitignore::status(worktree, env);
    let candidates = [
        // `CODEGRAPH_DIR` could name a directory that holds other things too.
        (
            index.is_dir() && program::dir_name(env).starts_with(".codegraph"),
            index,
        ),
        (matches!(owner, Ok(Some((_, true)))), config),
        (block.is_ok_and(|file| file.block && !file.edited), ignore),
    ];
    let generated = candidates.into_iter().filter(|(is_ours, _)| *is_ours);
    generated.map(|(_, path)| path).collect()
}
