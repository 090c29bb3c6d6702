//! The user's work: files, commits and stashes.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Repo, Sample};
use walkdir::{DirEntry, WalkDir};

use crate::fault::{Checked, Kind};
use crate::model::Place;

pub const NESTED: &str = "external/SPIRV-Headers";

/// Starts the subject of each commit and stash that a move makes.
pub const MARK: &str = "mine";

const NOT_WORK: [&str; 7] = [
    ".git",
    "build",
    "build-dist",
    "compile_commands.json",
    "CMakeFiles",
    "CMakeCache.txt",
    "__pycache__",
];

/// Contents, by path from the workspace root.
pub type Files = BTreeMap<Utf8PathBuf, Vec<u8>>;

/// Every file of a worktree that no tool made.
pub fn files(root: &Utf8Path, place: Place) -> Files {
    let is_work = |entry: &DirEntry| {
        let name = entry.file_name().to_str().unwrap();
        !NOT_WORK.contains(&name) && !name.starts_with(".hd-")
    };
    let entries = WalkDir::new(root.join(place.to_string())).into_iter();
    let entries = entries.filter_entry(is_work).map(Result::unwrap);
    let load = |entry: DirEntry| {
        let path = Utf8Path::from_path(entry.path()).unwrap();
        let contents = fs_err::read(path).unwrap();
        (path.strip_prefix(root).unwrap().into(), contents)
    };
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(load).collect()
}

/// The files that git could not bring back.
pub fn unsaved_files(sample: &Sample, place: Place) -> Files {
    let mut files = files(sample.root(), place);
    let top = Utf8PathBuf::from(place.to_string());
    let nested = (place.repo == Repo::Dxc).then(|| top.join(NESTED));
    for checkout in nested.into_iter().chain([top]) {
        let listed = |options: &[&str]| {
            let git = sample.run("git", sample.root().join(&checkout));
            git.args(options).output().stdout
        };
        let changed = listed(&["diff", "--name-only", "HEAD"]);
        let tracked = listed(&["ls-files"]);
        let saved = |file: &&str| !changed.lines().any(|other| other == *file);
        for file in tracked.lines().filter(saved) {
            files.remove(&checkout.join(file));
        }
    }
    files
}

pub fn check_files(root: &Utf8Path, held: &Files) -> Checked {
    held.iter().try_for_each(|(path, contents)| {
        let stays = fs_err::read(root.join(path)).is_ok_and(|now| now == *contents);
        if stays {
            return Ok(());
        }
        let digest = sha1_smol::Sha1::from(contents).digest();
        let symptom = format!("! sha1sum {path} | grep -q {digest}");
        Kind::LostFile.unless(false, &format!("{path} is gone or changed"), &symptom)
    })
}

/// Which of the user's commits count.
#[derive(Clone, Copy)]
pub enum Reach {
    /// All that a ref or a reflog reaches, in any worktree or nested submodule.
    Anything,
    /// Those that even `hd rm --force` keeps: on a branch, or the top stash.
    Refs,
}

/// A shell command that prints the subjects of the user's commits and stashes.
fn log_command(repo: Repo, reach: Reach) -> String {
    let main = format!(".git/modules/{}", repo.directory());
    let git_dirs = match (reach, repo) {
        (Reach::Anything, Repo::Dxc) => {
            format!("{main} {main}/modules/{NESTED} {main}/worktrees/*/modules/{NESTED}")
        }
        _ => main,
    };
    let tips = match reach {
        Reach::Anything => "--all --reflog",
        Reach::Refs => "--branches --glob='refs/stas[h]'",
    };
    format!(
        "for dir in {git_dirs}; do [ ! -d \"$dir\" ] || \
         git --git-dir=\"$dir\" --work-tree=. log --format=%s {tips} --grep={MARK} || exit; done"
    )
}

pub fn commits(sample: &Sample, repo: Repo, reach: Reach) -> BTreeSet<String> {
    let shell = sample.run("sh", sample.root()).arg("-c");
    let log = shell.arg(log_command(repo, reach)).ok();
    log.stdout.lines().map(String::from).collect()
}

pub fn check_commits(
    sample: &Sample,
    repo: Repo,
    held: &BTreeSet<String>,
    reach: Reach,
) -> Checked {
    let now = commits(sample, repo, reach);
    let log = log_command(repo, reach);
    held.difference(&now).try_for_each(|lost| {
        let detail = format!("nothing reaches {lost:?} any more");
        Kind::LostCommit.unless(false, &detail, &format!("! {log} | grep -qx '{lost}'"))
    })
}
