//! What indexing a worktree takes, decided before anything is written.

use camino::Utf8PathBuf;
use hlsl_worktree::{Kind, Worktree};
use serde::Serialize;

use crate::config::{self, Config};
use crate::database::WantedIndex;
use crate::git::Git;
use crate::gitignore::Gitignore;
use crate::{Defect, Error, Indexer, Result, index_lock, seed};

/// What an index starts from.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Start<'a> {
    /// The worktree's own index, else the closest sibling's, else nothing.
    #[default]
    Best,
    /// Nothing: every file is read.
    Fresh,
    /// This sibling's index, even if the worktree has its own.
    From(&'a Worktree),
}

/// The steps that bring one worktree's index up to date.
#[derive(Debug)]
pub struct Plan {
    pub(crate) steps: Vec<Step>,
    pub(crate) config: Config,
}

impl Plan {
    /// The steps, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }
}

/// One thing to do.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// What is done and why.
    pub reason: String,
    /// The program and its arguments; empty when the step runs none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub argv: Vec<String>,
    /// Where the program runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cwd: Option<Utf8PathBuf>,
    #[serde(skip)]
    pub(crate) action: Action,
}

impl Step {
    /// Its reason, program and directory, as every library describes a step.
    pub fn description(&self) -> hlsl_process::Step {
        let mut description = hlsl_process::Step::new(&self.reason);
        (description.argv, description.cwd) = (self.argv.clone(), self.cwd.clone());
        description
    }

    /// Whether the step writes the index, which takes time. The others prepare.
    pub fn writes_index(&self) -> bool {
        matches!(self.action, Action::Seed(_) | Action::Init | Action::Sync)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Exclude,
    WriteConfig,
    Reveal,
    HideBlock,
    RestoreGitignore,
    Seed(Box<Worktree>),
    Init,
    Sync,
}

impl Indexer<'_> {
    pub(crate) fn decide(&self, worktree: &Worktree, start: Start, dry: bool) -> Result<Plan> {
        index_lock::refuse_broken(worktree)?;
        let env = &self.program.env;
        let config = Config::decide(&Git { worktree, env }, self.workspace.root(), self.settings)?;
        let mut actions = vec![(Action::Exclude, "keep the index out of git".to_owned())];
        if config.state == config::State::ToWrite {
            let reason = format!("write the scope to {}", config::FILE_NAME);
            actions.push((Action::WriteConfig, reason));
        }
        actions.extend(self.back_end_actions(worktree)?);
        actions.extend(self.index_actions(worktree, start, &self.wanted(&config, dry))?);
        let steps = actions
            .into_iter()
            .map(|(a, why)| self.step(worktree, a, why));
        let steps = steps.collect();
        Ok(Plan { steps, config })
    }

    pub(crate) fn wanted<'a>(&self, config: &'a Config, leave_no_trace: bool) -> WantedIndex<'a> {
        WantedIndex {
            version: self.program.version.to_string(),
            extensions: &config.scope.extensions,
            leave_no_trace,
        }
    }

    fn back_end_actions(&self, worktree: &Worktree) -> Result<Vec<(Action, String)>> {
        let version = &self.program.version;
        let is_new = self.program.reads_info_exclude();
        let mut actions = Vec::new();
        if is_new {
            let reason = "bring back Target and Coverage through info/exclude";
            actions.push((Action::Reveal, reason.into()));
        }
        if worktree.kind() == Kind::Offload {
            return Ok(actions);
        }
        let gitignore = Gitignore::read(worktree, &self.program.env)?;
        if !is_new {
            let reason = "bring back Target and Coverage with a block in .gitignore";
            actions.push((Action::HideBlock, reason.into()));
        } else if gitignore.has_remnants()? {
            let reason = format!("restore .gitignore: CodeGraph {version} needs no block in it");
            actions.push((Action::RestoreGitignore, reason));
        }
        Ok(actions)
    }

    fn index_actions(
        &self,
        worktree: &Worktree,
        start: Start,
        wanted: &WantedIndex,
    ) -> Result<Vec<(Action, String)>> {
        let check = |worktree| self.program.database(worktree).check(wanted);
        let sync = (Action::Sync, "sync the files that differ".to_owned());
        let (seed, why) = match start {
            Start::Fresh => (None, String::new()),
            Start::From(seed) => {
                let (path, kind) = (seed.path().into(), worktree.kind());
                if !seed::is_sibling(seed, worktree) {
                    return Err(Error::NotASibling { path, kind });
                }
                check(seed)?.map_err(|defect| Error::UnusableSeed { path, defect })?;
                (Some(seed), String::new())
            }
            Start::Best => {
                let why = match check(worktree)? {
                    Ok(()) => return Ok(vec![sync]),
                    Err(Defect::Missing) => String::new(),
                    Err(defect) => format!(": the index here {defect}"),
                };
                (
                    seed::best(self.workspace, worktree, &self.program, wanted),
                    why,
                )
            }
        };
        Ok(match seed {
            Some(seed) => {
                let reason = format!("copy the index of {}{why}", seed.name());
                vec![(Action::Seed(seed.clone().into()), reason), sync]
            }
            None => vec![(Action::Init, format!("index every file{why}"))],
        })
    }

    fn step(&self, worktree: &Worktree, action: Action, reason: String) -> Step {
        let verb = match action {
            Action::Init => Some("init"),
            Action::Sync => Some("sync"),
            _ => None,
        };
        let argv = |verb| [self.program.path.as_str(), verb, worktree.path().as_str()];
        Step {
            reason,
            argv: verb.into_iter().flat_map(argv).map(Into::into).collect(),
            cwd: verb.map(|_| worktree.path().into()),
            action,
        }
    }
}
