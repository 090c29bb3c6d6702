//! The user's project, moved onto scratch worktrees.

use std::path::MAIN_SEPARATOR;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::{Placeholder, Profile, Refresh, TemplateName};
use hlsl_resolve::{Source, Sourced, distribution_dir, distribution_prefix};
use hlsl_worktree::Worktree;

use crate::Result;
use crate::context::Context;
use crate::project::{Dxc, Job, Llvm, Project};

/// What a job reads from outside its own checkout.
const INPUTS: [Placeholder; 6] = [
    Placeholder::LlvmSrc,
    Placeholder::LlvmCmakeDir,
    Placeholder::DxcSrc,
    Placeholder::DxcBinDir,
    Placeholder::OffloadSrc,
    Placeholder::GoldenDir,
];

pub(crate) struct StandIns {
    /// Each of the user's worktrees with the scratch one that stands for it.
    pub pairs: Vec<(Worktree, Worktree)>,
    /// In a bisection, the one whose commit changes. For a base, all do.
    pub searched: Option<Worktree>,
}

impl StandIns {
    /// Where a path in one of the user's worktrees is in its stand-in.
    pub(crate) fn path(&self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        let pairs = self.pairs.iter();
        let inside = pairs.filter_map(|(own, it)| Some((path.strip_prefix(own.path()).ok()?, it)));
        let (rest, scratch) = inside.min_by_key(|(rest, _)| rest.as_str().len())?;
        Some(scratch.path().join(rest))
    }

    /// An argument of CMake's, with the stand-ins' paths for the user's.
    pub(crate) fn word(&self, word: &str) -> String {
        // Each item of a list then ends in a separator.
        let mut word = format!("{word};");
        for (own, scratch) in &self.pairs {
            for end in ['/', MAIN_SEPARATOR, ';', ' '] {
                let [from, to] = [own, scratch].map(|it| format!("{}{end}", it.path()));
                // Windows takes either separator, and CMake is given forward slashes.
                let forward = [&from, &to].map(|it| it.replace(MAIN_SEPARATOR, "/"));
                word = word.replace(&from, &to).replace(&forward[0], &forward[1]);
            }
        }
        word.pop();
        word
    }

    pub(crate) fn project(&self, ctx: &Context, own: &Project) -> Result<Project> {
        let mut project = Project {
            target: self.of(&own.target),
            main: self.job(ctx, &own.main)?,
            offload: own.offload.as_ref().map(|offload| self.of(offload)),
            golden: own.golden.as_ref().map(|golden| self.of(golden)),
            notes: Vec::new(),
            ..own.clone()
        };
        if let Some(Llvm::Own(distribution)) = &mut project.llvm {
            let own = &distribution.separate;
            let mut job = self.job(ctx, own)?;
            // Its cache script is part of the pinned LLVM, not of a searched suite.
            let offload = own.values.get(Placeholder::OffloadSrc);
            if let Some(offload) = offload.filter(|_| !self.changes_commit(&own.worktree)) {
                job.set(Placeholder::OffloadSrc, offload.into());
            }
            distribution.prefix = distribution_prefix(&job.worktree);
            distribution.separate = job;
            if let Some(shared) = &mut distribution.shared {
                *shared = self.job(ctx, &shared.without_suite())?;
            }
            distribution.why_separate = None;
            project.main.link_against(&distribution.prefix);
        }
        if let Some(job) = own.dxc_job() {
            project.use_dxc(Dxc::built_by(self.job(ctx, job)?));
        }
        Ok(project)
    }

    fn of(&self, worktree: &Worktree) -> Worktree {
        let pair = self.pairs.iter().find(|(own, _)| own == worktree);
        pair.map_or(worktree, |(_, scratch)| scratch).clone()
    }

    fn changes_commit(&self, worktree: &Worktree) -> bool {
        self.searched.as_ref().is_none_or(|it| it == worktree)
    }

    /// The job in a scratch tree, configured as the user's own tree is.
    fn job(&self, ctx: &Context, own: &Job) -> Result<Job> {
        let worktree = self.of(&own.worktree);
        let dir = match (&own.profile, own.template) {
            (_, TemplateName::LlvmDist) => distribution_dir(&worktree),
            (Some(name), _) => worktree.path().join(Profile::directory(name)?),
            (None, _) => worktree.path().join("build"),
        };
        let mut job = Job::new(ctx, own.template, &worktree, &dir)?;
        for input in INPUTS {
            if let Some(path) = own.values.get(input).map(Utf8Path::new) {
                let checkout = self.pairs.iter().find(|(own, _)| own.path() == path);
                job.set(input, checkout.map_or(path, |(_, scratch)| scratch.path()));
            }
        }
        job.companions = own.companions.iter().map(|other| self.of(other)).collect();
        job.chosen_build_type = Some(Sourced::new(own.build_type(ctx)?.value, Source::Flag));
        (job.profile, job.is_for_distribution) = (own.profile.clone(), own.is_for_distribution);
        job.extra = Vec::from_iter(own.tree.remembered()?.iter().map(|it| self.word(it)));
        // CMake's cache would keep one commit's defaults for the next.
        let mut sources = own.companions.iter().chain([&own.worktree]);
        if sources.any(|source| self.changes_commit(source)) {
            job.refresh = Refresh::EmptyCache;
        }
        Ok(job)
    }
}
