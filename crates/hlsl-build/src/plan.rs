use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;

use crate::Tree;
use crate::distribution::{Installation, LinkedDistribution};
use crate::inputs::Review;
use crate::lit::Request;
use crate::stamp::Stamp;

/// Steps to take, in order. None means that there is nothing to do.
pub type Plan = Vec<Step>;

/// One thing to do, and why.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    #[serde(flatten)]
    description: hlsl_process::Step,
    #[serde(skip)]
    pub(crate) action: Action,
}

/// What a step does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StepKind {
    /// Deletes a build tree.
    Remove,
    /// Runs CMake.
    Configure,
    /// Runs Ninja.
    Build,
    /// Installs a distribution, unless the build before it changed nothing.
    Install,
    /// Points `compile_commands.json` at a tree, or takes that link away.
    Link,
    /// Runs lit.
    Test,
    /// Something that the caller does itself.
    Other,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Remove(Tree),
    /// Empties a tree that was moved, all but its prefix.
    Empty {
        installation: Installation,
        former_prefix: Utf8PathBuf,
    },
    Configure {
        tree: Tree,
        empty_cache: bool,
        stamp: Box<Stamp>,
    },
    Build {
        tree: Tree,
        targets: Vec<String>,
        review: Box<Review>,
    },
    Install(Installation),
    InstallLinked(LinkedDistribution),
    Link {
        link: Utf8PathBuf,
        target: Option<Utf8PathBuf>,
    },
    Test {
        tree: Tree,
        variables: Vec<(&'static str, Option<&'static str>)>,
        report: Utf8PathBuf,
        request: Box<Request>,
    },
    Other,
}

impl Step {
    pub(crate) fn new(reason: String, action: Action) -> Self {
        let description = hlsl_process::Step::new(reason);
        Self {
            description,
            action,
        }
    }

    pub(crate) fn running(mut self, argv: Vec<String>, cwd: &Utf8Path) -> Self {
        self.description = self.description.running(argv, cwd);
        self
    }

    /// Its reason, program and directory, as every library describes a step.
    pub fn description(&self) -> hlsl_process::Step {
        self.description.clone()
    }

    /// What the step is for, as a phrase: `configure /x/build: DXC_DIR changed`.
    pub fn reason(&self) -> &str {
        &self.description.reason
    }

    /// The program that it runs, and its arguments. Empty if it runs none.
    pub fn argv(&self) -> &[String] {
        &self.description.argv
    }

    /// Where it runs the program.
    pub fn cwd(&self) -> Option<&Utf8Path> {
        self.description.cwd.as_deref()
    }

    /// What sort of step it is.
    pub fn kind(&self) -> StepKind {
        match self.action {
            Action::Remove(_) | Action::Empty { .. } => StepKind::Remove,
            Action::Configure { .. } => StepKind::Configure,
            Action::Build { .. } => StepKind::Build,
            Action::Install(_) | Action::InstallLinked(_) => StepKind::Install,
            Action::Link { .. } => StepKind::Link,
            Action::Test { .. } => StepKind::Test,
            Action::Other => StepKind::Other,
        }
    }
}
