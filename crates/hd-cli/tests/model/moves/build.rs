//! `hd build` and `hd dist`. What they make is checked without running a test,
//! which costs a fraction of the time.

use hd_testkit::{Repo, read};

use super::Upset;
use crate::fault::{Checked, Kind, exits, succeeds_though};
use crate::game::Game;
use crate::model::{Model, Place};
use crate::sources::{self, Choice, Part};

#[derive(Clone, Debug)]
pub struct Build {
    pub at: Place,
    pub goal: Goal,
    pub upset: Option<Upset>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Tree,
    Distribution,
    FreshDistribution,
}

impl Build {
    pub fn is_possible(&self, model: &Model) -> bool {
        model.has(self.at) && self.upset.iter().all(|it| it.is_possible(model))
    }

    pub fn play(&self, game: &mut Game) -> Checked {
        let (at, upset) = (self.at, self.upset.as_ref());
        let (verb, product) = match (self.goal, at.repo) {
            (Goal::Tree, Repo::Llvm) => ("build", "build/bin/clang"),
            (Goal::Tree, Repo::Dxc) => ("build", "build/bin/dxc"),
            (Goal::Tree, _) => ("build", "build/bin/offloader"),
            (Goal::Distribution, _) => ("dist", "build-dist/install/bin/clang"),
            (Goal::FreshDistribution, _) => ("dist --fresh", "build-dist/install/bin/clang"),
        };
        let demand = game.demand(&[at], upset);
        let before = game.program(at);
        let output = game.hd(&format!("hd {verb} --in {at}"), upset)?;
        let too_late = game.edited_too_late(upset) == Some(at);
        if !output.status.success() {
            return demand.check(&output, false);
        }

        let now = game.program(at);
        let bytes = fs_err::read(now.worktree.join(product)).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let holds = |label: &str| text.contains(&format!("{label}\0"));
        if too_late && holds(&before.label) {
            return Ok(());
        }
        Kind::FalseGreen.unless(now.builds, &format!("{at} does not compile"), &exits(0))?;
        let label = &now.label;
        let detail = format!("{at}/{product} lacks {label:?}, the label on disk");
        let symptom = succeeds_though(&format!("! grep -qaz '{label}$' {at}/{product}"));
        Kind::Stale.unless(holds(label), &detail, &symptom)?;
        self.check_cmake_files(game)?;
        game.tally.builds += 1;
        Ok(())
    }

    fn check_cmake_files(&self, game: &Game) -> Checked {
        let (at, top) = (self.at, game.model.path(self.at));
        if self.goal != Goal::Tree {
            let wanted = read(top.join(Part::CMake.path(at.repo))).contains("topic.h");
            let header = format!("{at}/build-dist/install/include/topic.h");
            let (detail, condition) = if wanted {
                (format!("{header} is missing"), "! -e")
            } else {
                (format!("{header} stays, though nothing installs it"), "-e")
            };
            let symptom = succeeds_though(&format!("[ {condition} {header} ]"));
            let installed = game.shell.root().join(&header).exists();
            Kind::Stale.unless(installed == wanted, &detail, &symptom)?;
        }
        if at.repo == Repo::Dxc {
            let cache = read(top.join("build/CMakeCache.txt"));
            let cached = cache
                .lines()
                .find_map(|it| it.strip_prefix("CHOICE:STRING="));
            let value = format!("$(sed -n s/^CHOICE:STRING=//p {at}/build/CMakeCache.txt)");
            let unchanged = format!(r#"[ "{value}" = "{}" ]"#, cached.unwrap_or_default());
            let cached = cached.map_or(Choice::Unset, |value| Choice::Set(value.into()));
            let wanted = sources::choice(&top);
            let detail = format!("CHOICE is {wanted:?} in {at}, and {cached:?} in its CMake cache");
            Kind::Stale.unless(cached == wanted, &detail, &succeeds_though(&unchanged))?;
        }
        Ok(())
    }
}
