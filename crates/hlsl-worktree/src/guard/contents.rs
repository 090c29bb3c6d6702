//! Judges the repositories and the tracked files in a directory.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};

use super::loose_files::LooseFiles;
use super::nested::{self, Repository};
use super::{GitDir, Guard, Work, relative};
use crate::git::Git;
use crate::{Error, Result, links};

impl Guard<'_> {
    /// The submodules with commits of their own: those `filled` under `top`,
    /// and those that only the worktree's git directory, `record`, still has.
    pub(super) fn in_submodules(
        self,
        top: &Utf8Path,
        record: &Utf8Path,
        filled: Vec<Repository>,
    ) -> Result<Vec<Work>> {
        let modules = record.join("modules");
        let mut all = BTreeMap::new();
        for git_dir in nested::git_dirs_under(&modules) {
            let place = links::main_checkout(&git_dir).map(|place| relative(&place, top));
            let place = place.unwrap_or_else(|| relative(&git_dir, &modules));
            all.insert(git_dir, place);
        }
        all.extend(
            filled
                .into_iter()
                .map(|it| (it.git_dir, relative(&it.path, top))),
        );
        let main = links::common_dir(record).and_then(|dir| links::main_checkout(&dir));
        let mut work = Vec::new();
        for (git_dir, place) in all.into_iter().filter(|(git_dir, _)| git_dir.exists()) {
            let twin = main
                .as_ref()
                .and_then(|main| Repository::at(&main.join(&place)));
            let twin = twin.filter(|twin| !twin.path.starts_with(top) && twin.git_dir != git_dir);
            let twin = twin.as_ref().map(|twin| &*twin.git_dir);
            if GitDir::new(&git_dir, self.0.env()).has_own_commits(twin)? {
                work.push(Work::SubmoduleCommits(place));
            }
        }
        Ok(work)
    }

    /// Those of the repositories under `top` that someone would miss.
    pub(super) fn checkouts(
        self,
        top: &Utf8Path,
        repositories: &[Repository],
    ) -> Result<Vec<Work>> {
        let mut work = Vec::new();
        for repository in repositories {
            let is_fixture = repository.is_bare() && !self.tracked_in(&repository.path)?.is_empty();
            if !is_fixture && !self.is_untouched_download(top, repository)? {
                work.push(Work::Checkout(relative(&repository.path, top)));
            }
        }
        Ok(work)
    }

    fn is_untouched_download(self, top: &Utf8Path, repository: &Repository) -> Result<bool> {
        if !repository.is_download_under(top) {
            return Ok(false);
        }
        let is_untouched = || {
            if GitDir::new(&repository.git_dir, self.0.env()).has_changed_since_cloned()? {
                return Ok(false);
            }
            let mut files = LooseFiles::default();
            files.gather(&repository.path, self.0.env())?;
            Ok(files.edits.is_empty() && files.untracked.is_empty())
        };
        match is_untouched() {
            // What git cannot read, nobody can vouch for.
            Err(Error::Git { .. }) => Ok(false),
            answer => answer,
        }
    }

    /// What the repository around `dir` tracks in it, whichever that is.
    pub(super) fn tracked_in(self, dir: &Utf8Path) -> Result<Vec<Utf8PathBuf>> {
        let mut above = dir.ancestors().skip(1);
        let Some(around) = above.find_map(Repository::at).filter(|_| dir.is_dir()) else {
            return Ok(Vec::new());
        };
        let name = relative(dir, &around.path);
        let list = ["--literal-pathspecs", "ls-files", "-z", "--", name.as_str()];
        let files = Git::new(&around.path, self.0.env()).read(list)?;
        let files = files.split_terminator('\0');
        Ok(files.map(|file| relative(file.as_ref(), &name)).collect())
    }
}
