//! The parts that many requests share.

use std::num::NonZeroUsize;

use hlsl_resolve::Choices;

/// Which worktree a request is about, and what it is to be built against.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Target {
    /// The worktree. With none it is `HLSL_WT`, else the one the engine is in.
    pub spec: Option<String>,
    /// What is chosen for this request, above any variable, pin or setting.
    pub choices: Choices,
    /// A variant of the template, built in a tree of its own. It pins nothing.
    pub profile: Option<String>,
}

/// How a request's programs are run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BuildFlags {
    /// Parallel jobs for Ninja and lit, in place of the setting.
    pub jobs: Option<NonZeroUsize>,
    /// Refuses to build a DXC or a distribution on the way.
    pub no_auto: bool,
    /// The Vulkan driver, in place of the chosen one.
    pub vk_driver: Option<String>,
}

/// Which tests to run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Tests {
    /// Offload tests: a suite if the first word names one, then selectors.
    Words(Vec<String>),
    /// The tests that the selectors name, second, in each of the suites, first.
    /// An empty list means all.
    InSuites(Vec<String>, Vec<String>),
    /// The offload tests, of this suite or of all, that were red when they last ran.
    Failed(Option<String>),
    /// Any lit tests of the checkout, by their source paths.
    Paths(Vec<String>),
}

impl Default for Tests {
    fn default() -> Self {
        Self::Words(Vec::new())
    }
}
