//! Joins what the resolver says into the trees that a request works on.

mod distribution;
mod job;
mod llvm;
mod product;
mod stand_ins;
mod system_llvm;

use std::env::consts::EXE_SUFFIX;

use camino::Utf8PathBuf;
use hlsl_build::{Placeholder, Profile, TemplateName};
use hlsl_fs::Environment;
use hlsl_resolve::{Key, Mode, PinChange, Provider, Resolver, Sourced};
use hlsl_worktree::{Kind, Worktree};

pub(crate) use self::distribution::OwnDistribution;
pub(crate) use self::job::{Job, checkout};
pub(crate) use self::llvm::Llvm;
pub(crate) use self::product::Product;
pub(crate) use self::stand_ins::StandIns;
pub(crate) use self::system_llvm::{SystemLlvm, installed_llvm_in};
use crate::context::Context;
use crate::{Error, Result};

/// Everything that a command builds, or builds against.
#[derive(Clone)]
pub(crate) struct Project {
    /// The worktree that the command is about, and that gets its pins.
    pub(crate) target: Worktree,
    /// The tree that is configured, built and tested.
    pub(crate) main: Job,
    /// What a standalone offload tree links against.
    pub(crate) llvm: Option<Llvm>,
    pub(crate) dxc: Option<Dxc>,
    pub(crate) offload: Option<Worktree>,
    pub(crate) golden: Option<Worktree>,
    pub(crate) suite_use: SuiteUse,
    /// What the user should hear before the work begins.
    pub(crate) notes: Vec<String>,
}

/// What a command is going to do with the offload suite.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SuiteUse {
    /// Nothing, though an LLVM tree may hold it.
    None,
    Build,
    Test,
}

#[derive(Clone)]
pub(crate) struct Dxc {
    pub(crate) bin_dir: Utf8PathBuf,
    /// How it is built, unless it is a plain directory.
    pub(crate) job: Option<Job>,
}

impl Project {
    /// One tree, with nothing that it builds against.
    fn of(target: &Worktree, main: Job) -> Self {
        Self {
            target: target.clone(),
            main,
            llvm: None,
            dxc: None,
            offload: None,
            golden: None,
            suite_use: match target.kind() {
                Kind::Offload => SuiteUse::Build,
                _ => SuiteUse::None,
            },
            notes: Vec::new(),
        }
    }

    /// What `configure` and `build` work on.
    pub(crate) fn to_build(
        ctx: &Context,
        resolver: &Resolver,
        target: &Worktree,
        profile: Option<&str>,
    ) -> Result<Self> {
        let own_job = |template, worktree: &Worktree, resolver: &Resolver| {
            let dir = match profile {
                Some(name) => {
                    hlsl_fs::resolve_path(&worktree.path().join(Profile::directory(name)?))
                }
                None => resolver.build_dir(worktree)?.value,
            };
            let mut job = Job::new(ctx, template, worktree, &dir)?;
            job.chosen_build_type = resolver.build_type(worktree)?;
            job.profile = profile.map(Into::into);
            Ok::<_, Error>(job)
        };
        let project = |main| Self::of(target, main);
        match target.kind() {
            Kind::Golden => Err(Error::NothingToBuild(target.name().into())),
            Kind::Dxc => Ok(project(own_job(TemplateName::Dxc, target, resolver)?)),
            Kind::Llvm => {
                let offload = checkout(resolver, target, Kind::Offload)?;
                project(own_job(TemplateName::Llvm, target, resolver)?)
                    .with_suite(ctx, resolver, offload)
            }
            Kind::Offload if resolver.mode(target)?.value == Mode::Integrated => {
                let Provider::Worktree(llvm) = required(resolver, target, Kind::Llvm)? else {
                    return Err(Error::InstalledIsNotIntegrated);
                };
                let mut main = own_job(TemplateName::Llvm, &llvm, &resolver.for_prerequisite())?;
                // The LLVM worktree's pin is nearer to its tree than a settings file is.
                let chosen = resolver
                    .build_type(target)?
                    .filter(|chosen| chosen.source != hlsl_resolve::Source::Settings);
                main.chosen_build_type = chosen.or(main.chosen_build_type);
                project(main).with_suite(ctx, resolver, Some(target.clone()))
            }
            Kind::Offload => {
                let mut main = own_job(TemplateName::Offload, target, resolver)?;
                let llvm = Llvm::resolve(ctx, resolver, target)?;
                main.link_against(llvm.prefix());
                match (required(resolver, target, Kind::Llvm)?, &llvm) {
                    (Provider::Worktree(sources), _) => {
                        main.set(Placeholder::LlvmSrc, sources.path());
                        main.companions.push(sources);
                    }
                    (_, Llvm::System(system)) => main.set(Placeholder::LlvmSrc, system.sources()),
                    (system, _) => {
                        let (prefix, llvm) = (llvm.prefix().into(), system.to_string());
                        return Err(Error::TwoPrefixes { llvm, prefix });
                    }
                }
                let project = Self {
                    llvm: Some(llvm),
                    ..project(main)
                };
                project.with_suite(ctx, resolver, Some(target.clone()))
            }
        }
    }

    /// What runs the offload suites. For a DXC worktree that is the offload
    /// worktree which it resolves to, with itself as the compiler.
    pub(crate) fn to_test(
        ctx: &Context,
        resolver: &Resolver,
        target: &Worktree,
        profile: Option<&str>,
    ) -> Result<Self> {
        let mut own = Self::to_build(ctx, resolver, target, profile)?;
        own.suite_use = SuiteUse::Test;
        if target.kind() != Kind::Dxc {
            let has_suite = own.offload.is_some();
            return (has_suite.then_some(own)).ok_or(Error::NoCheckout(Kind::Offload));
        }
        let offload =
            checkout(resolver, target, Kind::Offload)?.ok_or(Error::NoCheckout(Kind::Offload))?;
        let mut project = Self::to_build(ctx, &resolver.testing_dxc(target), &offload, None)?;
        project.use_dxc(Dxc::built_by(own.main));
        (project.target, project.suite_use) = (target.clone(), SuiteUse::Test);
        Ok(project)
    }

    /// Whether the main tree is LLVM's, and has been configured without the suite.
    pub(crate) fn lacks_suite(&self) -> Result<bool> {
        let tree = &self.main.tree;
        Ok(self.main.template == TemplateName::Llvm
            && !tree.configured_arguments()?.is_empty()
            && tree.offload_checkout()?.is_none())
    }

    /// For work that needs no suite: an LLVM tree that holds none stays as it is.
    pub(crate) fn keeping_suite_out(mut self) -> Result<Self> {
        if self.lacks_suite()? {
            self.main = self.main.without_suite();
        }
        Ok(self)
    }

    /// The trees that it builds, the main one first.
    pub(crate) fn jobs(&self) -> impl Iterator<Item = &Job> {
        let distribution = match &self.llvm {
            Some(Llvm::Own(own)) => Some(own.job()),
            _ => None,
        };
        let all = [Some(&self.main), distribution, self.dxc_job()];
        all.into_iter().flatten()
    }

    /// The same to change, with both trees that could make the distribution.
    pub(crate) fn jobs_mut(&mut self) -> impl Iterator<Item = &mut Job> {
        let mut jobs = vec![&mut self.main];
        if let Some(Llvm::Own(own)) = &mut self.llvm {
            jobs.extend(own.shared.iter_mut().chain([&mut own.separate]));
        }
        jobs.into_iter()
            .chain(self.dxc.as_mut().and_then(|it| it.job.as_mut()))
    }

    /// The checkout that selectors are read in.
    pub(crate) fn offload_or_target(&self) -> &Worktree {
        self.offload.as_ref().unwrap_or(&self.target)
    }

    /// Where Clang and LLVM's other programs are.
    pub(crate) fn llvm_bin(&self) -> Utf8PathBuf {
        let prefix = self.llvm.as_ref().map(Llvm::prefix);
        prefix.unwrap_or(self.main.tree.dir()).join("bin")
    }

    /// Looks where Clang would for its validator: beside DXC, which the offload suite
    /// tells it of, then among LLVM's programs, then on `PATH`.
    pub(crate) fn find_program(&self, name: &str, env: &Environment) -> Option<Utf8PathBuf> {
        let dxc = self.dxc.iter().filter(|_| self.suite_use == SuiteUse::Test);
        let dirs = dxc.map(|it| it.bin_dir.clone()).chain([self.llvm_bin()]);
        let mut files = dirs.map(|dir| dir.join(format!("{name}{EXE_SUFFIX}")));
        files.find(|it| it.is_file()).or_else(|| env.which(name))
    }

    pub(crate) fn dxc_job(&self) -> Option<&Job> {
        self.dxc.as_ref()?.job.as_ref()
    }

    /// Has each change pinned once the tree that it concerns is configured.
    pub(crate) fn pin(&mut self, changes: Vec<PinChange>) {
        let dxc = self.dxc.as_mut().and_then(|dxc| dxc.job.as_mut());
        let is_of_tree = |it: &PinChange| matches!(it.key(), Key::BuildType | Key::BuildDir);
        match dxc.filter(|job| job.worktree == self.target) {
            Some(dxc) => (dxc.pins, self.main.pins) = changes.into_iter().partition(is_of_tree),
            None => self.main.pins = changes,
        }
    }

    pub(crate) fn use_dxc(&mut self, dxc: Dxc) {
        self.main.set(Placeholder::DxcBinDir, &dxc.bin_dir);
        if let Some(job) = &dxc.job {
            self.main.set(Placeholder::DxcSrc, job.worktree.path());
        }
        self.dxc = Some(dxc);
    }

    /// Adds the offload suite, and what it tests with.
    fn with_suite(
        mut self,
        ctx: &Context,
        resolver: &Resolver,
        offload: Option<Worktree>,
    ) -> Result<Self> {
        let target = self.target.clone();
        if let Some(offload) = offload.as_ref().filter(|&it| *it != self.main.worktree) {
            self.main.set(Placeholder::OffloadSrc, offload.path());
            self.main.companions.push(offload.clone());
        }
        self.offload = offload;
        self.golden = checkout(resolver, &target, Kind::Golden)?;
        if let Some(golden) = &self.golden {
            self.main.set(Placeholder::GoldenDir, golden.path());
        }
        let dxc = resolver.dependency(&target, Kind::Dxc)?;
        self.notes
            .extend(passed_over_dxc(resolver, &target, dxc.as_ref())?);
        match dxc.map(|dxc| dxc.value) {
            Some(Provider::Worktree(dxc)) => {
                let own = Self::to_build(ctx, &resolver.for_prerequisite(), &dxc, None)?;
                self.use_dxc(Dxc::built_by(own.main));
            }
            Some(Provider::Directory(bin_dir)) => self.use_dxc(Dxc { bin_dir, job: None }),
            _ => {}
        }
        Ok(self)
    }
}

impl Dxc {
    /// The `dxcompiler.dll` that a prebuilt `dxc.exe` would take from `PATH`, for want
    /// of its own. That library is the compiler, so another DXC would be tested.
    pub(crate) fn borrowed_library(&self, env: &Environment) -> Option<Utf8PathBuf> {
        const LIBRARY: &str = "dxcompiler.dll";
        let has = |file| self.bin_dir.join(file).exists();
        if self.job.is_some() || !has("dxc.exe") || has(LIBRARY) {
            return None;
        }
        let dirs = std::env::split_paths(env.get_os("PATH")?);
        let found = dirs.map(|it| it.join(LIBRARY)).find(|it| it.is_file());
        found?.try_into().ok()
    }

    pub(crate) fn built_by(job: Job) -> Self {
        Self {
            bin_dir: job.tree.dir().join("bin"),
            job: Some(job),
        }
    }
}

/// The note for a DXC worktree that gave way because it is not built.
fn passed_over_dxc(
    resolver: &Resolver,
    target: &Worktree,
    used: Option<&Sourced<Provider>>,
) -> Result<Option<String>> {
    let instead = match used {
        Some(used) if used.source != hlsl_resolve::Source::Prebuilt => return Ok(None),
        Some(prebuilt) => format!("the prebuilt DXC in {} is used", prebuilt.value),
        None => "there is no DXC".into(),
    };
    let unbuilt = resolver.nearby(target, Kind::Dxc)?;
    let name = unbuilt.as_ref().map(|it| it.value.name());
    Ok(name.map(|it| format!("{it} is not built, so {instead}; `--dxc {it}` builds it")))
}

fn required(resolver: &Resolver, target: &Worktree, kind: Kind) -> Result<Provider> {
    let found = resolver.dependency(target, kind)?;
    Ok(found.ok_or(Error::NoCheckout(kind))?.value)
}
