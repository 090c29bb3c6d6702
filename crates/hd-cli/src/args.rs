//! Options that several commands share.

use std::num::NonZeroUsize;

use hlsl_engine::BuildFlags;
use hlsl_resolve::Key;

const WHAT: &str = "What to build against";
const HOW: &str = "How to build";

/// Which worktree a command is about.
#[derive(clap::Args, Clone, Default)]
pub struct Target {
    /// The worktree to act on [env: HLSL_WT] [default: the one you are in]
    #[arg(long = "in", value_name = "SPEC")]
    pub spec: Option<String>,
}

/// The target, and the choices that can be pinned on it.
#[derive(clap::Args, Clone, Default)]
pub struct Choose {
    #[command(flatten)]
    pub target: Target,
    /// An LLVM worktree, or system[:VERSION|:PREFIX] [env: HLSL_LLVM]
    #[arg(long, value_name = "SPEC", help_heading = WHAT)]
    pub llvm: Option<String>,
    /// A DXC worktree, a directory with dxc, or prebuilt [env: HLSL_DXC]
    #[arg(long, value_name = "SPEC", help_heading = WHAT)]
    pub dxc: Option<String>,
    /// An offload test suite worktree [env: HLSL_OFFLOAD]
    #[arg(long, value_name = "SPEC", help_heading = WHAT)]
    pub offload: Option<String>,
    /// A golden images worktree [env: HLSL_GOLDEN]
    #[arg(long, value_name = "SPEC", help_heading = WHAT)]
    pub golden: Option<String>,
    /// An installed LLVM distribution [env: HLSL_DIST_PREFIX]
    #[arg(long, value_name = "DIR", help_heading = WHAT)]
    pub dist_prefix: Option<String>,
    /// standalone, or integrated in LLVM's tree [env: HLSL_MODE]
    #[arg(long, value_name = "MODE", help_heading = HOW)]
    pub mode: Option<String>,
    /// Debug, Release, RelWithDebInfo or MinSizeRel [env: HLSL_BUILD_TYPE]
    #[arg(long, value_name = "TYPE", help_heading = HOW)]
    pub build_type: Option<String>,
    /// Relative to the worktree [env: HLSL_BUILD_DIR] [default: build]
    #[arg(long, value_name = "DIR", help_heading = HOW)]
    pub build_dir: Option<String>,
}

impl Choose {
    pub fn target(&self, profile: &ProfileName) -> hlsl_engine::Target {
        let all = [
            (Key::Llvm, &self.llvm),
            (Key::Dxc, &self.dxc),
            (Key::Offload, &self.offload),
            (Key::Golden, &self.golden),
            (Key::DistPrefix, &self.dist_prefix),
            (Key::Mode, &self.mode),
            (Key::BuildType, &self.build_type),
            (Key::BuildDir, &self.build_dir),
        ];
        let mut target = hlsl_engine::Target::default();
        let chosen = (all.into_iter()).filter_map(|(key, value)| Some((key, value.clone()?)));
        (target.spec, target.choices) = (self.target.spec.clone(), chosen.collect());
        target.profile = profile.profile.clone();
        target
    }
}

#[derive(clap::Args, Clone, Copy, Default)]
pub struct DryRun {
    /// Show the steps, and change nothing
    #[arg(long, display_order = 899)]
    pub dry_run: bool,
}

#[derive(clap::Args, Clone, Default)]
pub struct ProfileName {
    /// Use this variant of the template, in build-NAME; pins nothing
    #[arg(long, value_name = "NAME", help_heading = HOW, conflicts_with = "build_dir")]
    pub profile: Option<String>,
}

/// How programs are run.
#[derive(clap::Args, Clone, Default)]
pub struct RunFlags {
    /// Parallel jobs for Ninja and lit [env: HLSL_JOBS]
    #[arg(short, long, value_name = "N", help_heading = HOW)]
    pub jobs: Option<NonZeroUsize>,
    /// Refuse to build a DXC or a distribution on the way
    #[arg(long, help_heading = HOW)]
    pub no_auto: bool,
    /// The Vulkan driver; see `hd vk-list` [env: HLSL_VK_DRIVER]
    #[arg(long, value_name = "DRIVER", help_heading = HOW)]
    pub vk_driver: Option<String>,
    #[command(flatten)]
    pub dry: DryRun,
}

impl RunFlags {
    pub fn flags(&self) -> BuildFlags {
        let mut flags = BuildFlags::default();
        (flags.jobs, flags.no_auto) = (self.jobs, self.no_auto);
        flags.vk_driver = self.vk_driver.clone();
        flags
    }
}

/// What every command that builds a project takes.
#[derive(clap::Args)]
pub struct BuildOptions {
    #[command(flatten)]
    choose: Choose,
    #[command(flatten)]
    profile: ProfileName,
    #[command(flatten)]
    pub run: RunFlags,
}

impl BuildOptions {
    pub fn parts(&self) -> (hlsl_engine::Target, BuildFlags) {
        (self.choose.target(&self.profile), self.run.flags())
    }
}
