use camino::Utf8Path;
use hlsl_worktree::{Error, Work};

use crate::Failure;
use crate::output::shell_line;

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        let refused = |kind| Self::refused(kind, error);
        match error {
            Error::Fs(error) => error.into(),
            Error::Git { .. } => Self::failed("git", error),
            Error::NoGit { .. } => {
                Self::failed("git", error).hint("install git, or put it on PATH")
            }
            Error::Interrupted => Self::failed("interrupted", error),
            Error::NoWorkspace { .. } => refused("workspace")
                .hint("go to a directory that holds the checkouts, or set HLSL_DEV_ROOT")
                .suggest("or make a workspace here", "hd setup"),
            Error::InsideCheckout { .. } => {
                refused("workspace").hint("name a directory outside it")
            }
            Error::NoCheckout { kind } => {
                refused("workspace").suggest("clone it", format!("hd setup --only {kind}"))
            }
            Error::WrongRepository { kind, .. } => refused("setting").hint(format!(
                "correct the URL in .gitmodules, or under [repos.{kind}] in the settings"
            )),
            Error::NoMatch { near, .. } => refused("spec")
                .near(near)
                .suggest("list the worktrees", "hd ls"),
            Error::Ambiguous { .. } => {
                refused("spec").hint("name one by its directory or its path")
            }
            Error::UnknownKind { near, .. } => refused("usage").near(near),
            Error::InvalidBranch { .. } => {
                refused("usage").hint("`git help check-ref-format` has the rules")
            }
            Error::NoRevision { kind, .. } => refused("revision").suggest(
                "a shallow clone has only its default branch; fetch the rest",
                format!("hd fetch-history {kind}"),
            ),
            Error::NoSuchRef { path, .. } => refused("revision").suggest(
                "fetch it first, or choose one of the branches that are here",
                git(path, &["branch", "--all"]),
            ),
            Error::NoMergeBase { .. } => {
                refused("revision").hint("name the branch that this one was started from")
            }
            Error::NoDefaultWorktree { repository, branch, place, .. } => refused("workspace").suggest(
                "add one, to serve as the root checkout",
                git(repository, &["worktree", "add", place.as_str(), branch]),
            ),
            Error::Sparse { path, missing, .. } => {
                let missing = Vec::from_iter(missing.iter().map(String::as_str));
                let add = [&["sparse-checkout", "add"], &missing[..]].concat();
                refused("missing").suggest("add that", git(path, &add))
            }
            Error::InvalidPullRequest { .. } => refused("usage"),
            Error::SeveralPullRequests { .. } => {
                refused("usage").hint("give each its own name, in a command of its own")
            }
            Error::NoProjectRemote { path, project, .. } => {
                let owner = project.split('/').next().unwrap_or_default();
                let url = format!("https://github.com/{project}.git");
                refused("revision").suggest("add it", git(path, &["remote", "add", "--", owner, &url]))
            }
            Error::NoSuchPullRequest { path, .. } => refused("revision").suggest(
                "check the number, and that this remote is upstream; a fork or a plain mirror \
                 has none of its pull requests",
                git(path, &["remote", "-v"]),
            ),
            Error::FollowsAnother { .. } => refused("branch").hint("choose another name, or give --pr the pull request that it follows"),
            Error::Uncommitted { path, .. } => refused("unsaved").suggest(
                "nothing was moved; put that work aside, and try again",
                git(path, &["stash", "--include-untracked"]),
            ).hint("a stash leaves ignored files, and edits behind skip-worktree; move those yourself"),
            Error::OwnCommits { path, branch, .. } => refused("unsaved").suggest(
                "nothing was moved; keep them on another branch, and try again",
                git(path, &["branch", "NAME", &format!("refs/heads/{branch}")]),
            ),
            Error::SeveralRemotes { branch, kind, remotes, .. } => {
                let from = format!("--from={}/{branch}", remotes.first().map_or("", |it| it));
                let command = ["hd", "new", branch, "--repos", kind.name(), &from];
                refused("branch").suggest("choose one", shell_line(command))
            }
            Error::BranchExists { .. } => {
                refused("branch").hint("leave out --from to use it, or choose another name")
            }
            Error::BranchInUse { .. } => refused("branch")
                .hint("leave that repository out with --repos, or choose another name"),
            Error::Occupied { path } if path.join(".git").is_file() => refused("worktree").suggest(
                "it is a worktree that is not on that branch; choose another name, or go back",
                git(path, &["switch", "-"]),
            ),
            Error::Occupied { .. } => {
                refused("worktree").hint("move it away; it has been left as it is")
            }
            Error::WouldLose { losses } => {
                let failure = refused("unsaved")
                    .hint("nothing was removed; save that work, or add --force to discard it");
                let keeping = losses.iter().find_map(|loss| match &loss.work {
                    Work::Abandoned(commit) => Some(branch_command(&loss.path, commit)),
                    _ => None,
                });
                match keeping {
                    Some(command) => failure.suggest("to keep a commit", command),
                    None => failure,
                }
            }
            Error::HoldsWork { dir, work, .. } => match work.first() {
                Some(Work::Abandoned(commit)) => refused("unsaved").suggest(
                    "give the commit a branch, and try again",
                    branch_command(dir, commit),
                ),
                Some(Work::SubmoduleCommits(path)) => refused("unsaved").hint(format!(
                    "push them, or move {} elsewhere, and try again",
                    dir.join(path)
                )),
                Some(Work::Tracked(_)) => refused("build-dir")
                    .hint("hd does not remove it; choose another with --build-dir"),
                _ => refused("unsaved")
                    .hint("move that elsewhere or delete it yourself, and try again"),
            },
            Error::Borrowed { borrowers, .. } => {
                let first = borrowers.first().map_or(".", |path| path.as_str());
                refused("unsaved")
                    .suggest(
                        "give each clone its own objects, then delete its objects/info/alternates",
                        shell_line(["git", "-C", first, "repack", "-a", "-d"]),
                    )
                    .hint("or remove those checkouts first")
            }
            Error::WouldCut { .. } => {
                refused("unsaved").hint("rebase each onto the default branch, or delete it")
            }
            _ if error.is_bisection_in_progress() => {
                refused("unsaved").suggest("end it first", "hd bisect --reset")
            }
            Error::InProgress { .. } => refused("unsaved").hint("finish it, or abort it"),
            Error::NoRemote { .. } => {
                refused("worktree").hint("give it one with `git remote add origin URL`")
            }
            _ => refused("worktree"),
        }
    }
}

fn branch_command(dir: &Utf8Path, commit: &str) -> String {
    git(dir, &["branch", "NAME", commit])
}

fn git(dir: &Utf8Path, args: &[&str]) -> String {
    shell_line([&["git", "-C", dir.as_str()], args].concat())
}
