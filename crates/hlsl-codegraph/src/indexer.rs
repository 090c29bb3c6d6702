//! The indexer, and how it decides on a plan.

use hlsl_fs::Environment;
use hlsl_worktree::{Kind, Workspace, Worktree};

use crate::config::{self, Config};
use crate::database::WantedIndex;
use crate::git::Git;
use crate::gitignore::Gitignore;
use crate::plan::Action;
use crate::program::Program;
use crate::{Defect, Error, Plan, Result, Settings, Start, Step, index_lock, seed};

/// Indexes a workspace's worktrees with the `codegraph` program.
#[derive(Debug)]
pub struct Indexer<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) settings: &'a Settings,
    pub(crate) program: Program,
}

impl<'a> Indexer<'a> {
    /// Finds `codegraph` on the `PATH` of `env` and asks for its version.
    pub fn new(
        workspace: &'a Workspace,
        settings: &'a Settings,
        env: &Environment,
    ) -> Result<Self> {
        Ok(Self {
            workspace,
            settings,
            program: Program::find(env)?,
        })
    }

    /// The version of CodeGraph that was found.
    pub fn version(&self) -> String {
        self.program.version.to_string()
    }

    /// What [`update`](Self::update) would do now. Writes nothing.
    pub fn plan(&self, worktree: &Worktree, start: Start) -> Result<Plan> {
        self.decide(worktree, start, true)
    }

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

    pub(crate) fn wanted<'c>(&self, config: &'c Config, leave_no_trace: bool) -> WantedIndex<'c> {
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
