//! A contributor pushes to a pull request, and the user takes it with `hd new --pr`.

use super::{Edit, Upset};
use crate::fault::{Checked, Kind, succeeds_though};
use crate::game::{Demand, Game};
use crate::work::{self, Reach};

#[derive(Clone, Debug)]
pub struct Review {
    /// What is pushed. Its place is the worktree that is to have the pull request.
    pub edit: Edit,
    pub is_forced: bool,
    pub kill: Option<Upset>,
}

impl Review {
    pub fn play(&self, game: &mut Game) -> Checked {
        let (at, name) = (self.edit.at, self.edit.at.suffix.unwrap());
        let (repo, number) = (at.repo, u32::from(name));
        let sample = &game.shell.sample;
        let upstream = sample.upstream(repo);
        let upstream = format!(r#""$D/{}""#, upstream.strip_prefix(sample.dir()).unwrap());
        let head = format!("git -C {upstream} rev-parse -q --verify refs/pull/{number}/head");
        let is_at_head = format!(r#"[ "$(git -C {at} rev-parse HEAD)" = "$({head})" ]"#);

        let is_free = if game.model.has(at) {
            let is_clean = sample.git_status(game.model.path(at)).is_empty();
            let has_branch = game.model.branch(at) == Some(name.into());
            is_clean && has_branch && game.shell.run(&is_at_head).status.success()
        } else {
            let branch = format!("git -C {} show-ref -q refs/heads/{name}", repo.directory());
            !game.shell.run(&branch).status.success()
        };
        let start = match self.is_forced {
            true => "main".into(),
            false => format!("$({head} || echo main)"),
        };
        let push = format!(
            r#"(cd "$D" && git -C {upstream} worktree add -q --detach "$D/{at}" {start} && {} &&
             git -C {at} commit -qam theirs && git -C {at} update-ref refs/pull/{number}/head HEAD &&
             git -C {upstream} worktree remove "$D/{at}")"#,
            self.edit.command()
        );
        game.shell.run(&push).ok();

        let mut files = game.files_outside(Some(at));
        if game.model.has(at) {
            files.extend(work::unsaved_files(&game.shell.sample, at));
        }
        let on_branches = work::commits(&game.shell.sample, repo, Reach::Refs);
        let command = format!("hd new {name} --repos {0} --pr {0}:{number}", repo.name());
        if self.kill.is_some() {
            game.hd_keeping(&files, &command, self.kill.as_ref())?;
        }
        let output = game.hd_keeping(&files, &command, None)?;
        // A commit that only a reflog has is as good as lost.
        work::check_commits(&game.shell.sample, repo, &on_branches, Reach::Refs)?;
        if game.model.path(at).exists() && !game.model.has(at) {
            game.model.add(at);
        }
        let honest = !output.status.success() || game.shell.run(&is_at_head).status.success();
        let symptom = succeeds_though(&format!("! {is_at_head}"));
        Kind::FalseGreen.unless(honest, &format!("{at} is not at the head"), &symptom)?;
        let demand = match is_free && self.kill.is_none() {
            true => Demand::Job,
            false => Demand::Nothing,
        };
        demand.check(&output, output.status.success())
    }
}
