//! The Vulkan driver's part in a run of lit.

use std::thread::{self, JoinHandle};

use camino::Utf8Path;
use hlsl_bootstrap::Tool;
use hlsl_build::lit::{GPU_NAME, Suite};
use hlsl_fs::Environment;
use hlsl_process::CancelToken;
use hlsl_triage::{Failure, RunState, Stage, Status};
use hlsl_vk::{Device, Probe, ProbeStatus, Prober, Selection};

use super::Selected;
use super::built::BuiltTests;
use super::lit::LitOutcome;
use super::validation::{self, Scope, Validation};
use crate::context::Context;
use crate::executor::Executor;
use crate::project::Project;
use crate::{Error, Event, Result, vulkan};

/// What lavapipe calls itself.
const LAVAPIPE: &str = "llvmpipe";

pub(crate) struct TestDriver {
    /// `None` when the choice does not resolve, and the tests need no driver.
    selection: Option<Selection>,
    is_needed: bool,
    prober: Option<Prober>,
    validated: Scope,
    /// What lit is to run in.
    pub env: Environment,
}

/// A probe that runs beside the build and lit, and stops lit if a driver or layer
/// crashes or hangs. The suite asks for devices too, with no time limit and only
/// a traceback to show.
pub(crate) struct RunningProbe {
    thread: Option<JoinHandle<hlsl_vk::Result<Probe>>>,
    stop: CancelToken,
}

impl Drop for RunningProbe {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}

impl TestDriver {
    /// Refuses a missing driver if the tests may need one.
    pub(crate) fn choose(ctx: &Context, flag: Option<&str>, tests: &Selected) -> Result<Self> {
        let named = tests.named_suites();
        let is_needed = (named.as_ref()).is_none_or(|it| it.iter().any(|suite| is_vulkan(suite)));
        // These suites find their device by name, which another driver would hide.
        let is_lavapipes = named.is_some_and(|it| it.iter().any(|it| it.ends_with("-lavapipe")));
        let own = (is_lavapipes && flag.is_none()).then(|| vulkan::select(ctx, Some("lavapipe")));
        let mut selection = match own
            .and_then(Result::ok)
            .map_or_else(|| vulkan::select(ctx, flag), Ok)
        {
            Err(error) if is_needed || flag.is_some() => return Err(error),
            selection => selection.ok(),
        };
        if let Some(chosen) = selection.as_mut().filter(|_| is_needed) {
            // The older one that it stands in for would fail tests, on a base's side too.
            let mut passed_over = chosen.passed_over().iter();
            if let Some(ours) = passed_over.find(|it| ctx.tools.has(it.manifest())) {
                let problem = ours.problem().map(ToString::to_string).unwrap_or_default();
                return Err(hlsl_bootstrap::Error::Broken(Tool::Lavapipe, problem).into());
            }
            vulkan::allow_for_elevation(ctx, chosen, is_lavapipes)?;
        }
        let env = (selection.as_ref()).map_or(ctx.env.clone(), |it| vulkan::applied(ctx, it));
        let prober = ctx.prober.as_ref().map(|_| vulkan::prober(ctx));
        Ok(Self {
            selection,
            is_needed,
            prober: prober.transpose()?,
            validated: Scope::Failures,
            env,
        })
    }

    /// Has the modules of passing tests judged too, and the validation layer loaded.
    pub(crate) fn validate_everything(&mut self, ctx: &Context, project: &Project) -> Result<()> {
        let selection = self.selection.as_ref().filter(|_| self.is_needed);
        let selection = selection.ok_or(Error::NothingToValidate)?;
        let prober = self.prober.as_ref().ok_or(Error::NoProber)?;
        let probe = prober.probe(&self.env)?;
        if probe.status() != ProbeStatus::Ok {
            return Err(vulkan::diagnose(ctx, selection, &probe));
        }
        self.validated = Scope::Everything;
        validation::turn_on(project, prober, &mut self.env)
    }

    pub(crate) fn validates_everything(&self) -> bool {
        self.validated == Scope::Everything
    }

    /// The manifest of the driver, if one alone is chosen and these tests use it.
    pub(crate) fn manifest(&self, tests: &BuiltTests) -> Option<&Utf8Path> {
        Some(self.used_by(tests)?.driver()?.manifest())
    }

    /// [`Self::env`], with the device's name as these suites get it.
    pub(super) fn env_of(&self, tests: &BuiltTests) -> Environment {
        let mut env = self.env.clone();
        match Suite::gpu_name_for(&tests.suites, &self.env) {
            Ok(Some(name)) => env.set(GPU_NAME, name),
            _ => env.remove(GPU_NAME),
        }
        env
    }

    pub(crate) fn start_probe(&self, executor: &Executor) -> RunningProbe {
        let stop = executor.ctx.cancel.child();
        let is_wanted = self.is_needed && !executor.is_preview();
        let thread = self.prober.clone().filter(|_| is_wanted).map(|prober| {
            let (env, stop) = (self.env.clone(), stop.clone());
            thread::spawn(move || {
                let probe = prober.with_cancel_token(stop.clone()).probe(&env)?;
                // A lesser fault stops nothing, since the suite may use another loader.
                if probe.status().is_fatal() {
                    stop.cancel();
                }
                Ok(probe)
            })
        });
        RunningProbe { thread, stop }
    }

    pub(crate) fn chosen_name(&self) -> Option<&str> {
        self.selection.as_ref().map(Selection::name)
    }

    /// The driver's name, if these tests use it.
    pub(crate) fn name(&self, tests: &BuiltTests) -> Option<String> {
        Some(self.used_by(tests)?.name().into())
    }

    fn used_by(&self, tests: &BuiltTests) -> Option<&Selection> {
        let uses_vulkan = tests.suites.iter().any(|suite| is_vulkan(suite.name()));
        self.selection.as_ref().filter(|_| uses_vulkan)
    }

    /// Runs lit on this driver, and learns which `device` the Vulkan suites take.
    pub(crate) fn run_lit(
        &self,
        executor: &Executor,
        tests: &BuiltTests,
        mut running: RunningProbe,
        device: &mut Option<Device>,
        journal: Option<&Utf8Path>,
    ) -> Result<LitOutcome> {
        let (ctx, used) = (executor.ctx, self.used_by(tests));
        if let Some(selection) = used {
            vulkan::explain(ctx, selection);
        }
        let stop = used.map_or(&ctx.cancel, |_| &running.stop);
        if self.validated == Scope::Everything && used.is_none() {
            return Err(Error::NothingToValidate);
        }
        let clock = tempfile::tempfile_in(tests.project.main.tree.dir())?;
        let validation = Validation {
            ctx,
            tests,
            scope: self.validated,
            since: clock.metadata()?.modified()?,
        };
        let outcome = executor.run_lit(tests, &self.env, stop, journal);
        if let Some((selection, thread)) = used.zip(running.thread.take())
            && let (Ok(probe), false) = (thread.join(), ctx.cancel.is_cancelled())
        {
            let probe = probe?;
            if probe.status().is_fatal() {
                return Err(vulkan::diagnose(ctx, selection, &probe));
            }
            *device = probe.suite_device(&self.env_of(tests)).cloned();
        }
        let mut lit = outcome?;
        let validated = match validation.apply_to(&mut lit.report) {
            Err(_) if ctx.cancel.is_cancelled() && lit.fault.is_some() => Ok(()),
            Err(error) if self.validated == Scope::Failures => {
                ctx.warn(error);
                Ok(())
            }
            validated => validated,
        };
        if let Err(fault) = validated.and_then(|()| self.examine(ctx, tests, &lit)) {
            (lit.state, lit.fault) = (RunState::Error, Some(fault));
        }
        (lit.report.tests().iter()).for_each(|it| ctx.emit(Event::TestResult(it)));
        Ok(lit)
    }

    /// Fails if lit died of a Vulkan fault. After failed tests, says what the
    /// driver may have had to do with them.
    fn examine(&self, ctx: &Context, tests: &BuiltTests, lit: &LitOutcome) -> Result<()> {
        let (Some(selection), Some(prober)) = (&self.selection, &self.prober) else {
            return Ok(());
        };
        let results = lit.report.tests();
        // Every suite but `unit` lists Vulkan devices as it starts, Direct3D's too.
        let signs = ["api-query", "No target device found"];
        match &lit.fault {
            Some(Error::LitFailed)
                if results.is_empty()
                    && !tests.suites.is_empty()
                    && signs.iter().any(|sign| lit.stderr.contains(sign)) =>
            {
                let probe = prober.probe(&self.env)?;
                let matters = probe.status().is_fatal() || self.used_by(tests).is_some();
                if matters && probe.status() != ProbeStatus::Ok {
                    return Err(vulkan::diagnose(ctx, selection, &probe));
                }
            }
            // lit hides from the tests the variables that had kept a culprit out of the probe.
            None if failed_on_vulkan(lit)
                && !results.iter().any(|it| *it.status() == Status::Pass) =>
            {
                if let Some(blame) = vulkan::blame(ctx, selection, prober.find_culprits(&self.env)?)
                {
                    ctx.emit(Event::Problem(&blame));
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn failed_on_lavapipe(&self, lit: &LitOutcome, device: Option<&Device>) -> bool {
        let by_name = self.chosen_name() == Some("lavapipe");
        failed_on_vulkan(lit) && device.map_or(by_name, |device| device.driver == LAVAPIPE)
    }
}

fn failed_on_vulkan(lit: &LitOutcome) -> bool {
    let before_driver = |it: Failure| matches!(it.stage(), Stage::Compile | Stage::Validate);
    let mut failures = lit.report.failures();
    failures.any(|test| is_vulkan(test.suite()) && !test.failure().is_some_and(before_driver))
}

pub(crate) fn is_vulkan(suite: &str) -> bool {
    suite.split('-').any(|word| word == "vk")
}
