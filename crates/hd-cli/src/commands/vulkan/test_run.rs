//! The driver's part in a run of lit.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use hlsl_build::lit::Ending;
use hlsl_fs::Environment;
use hlsl_triage::Status;
use hlsl_vk::{Device, Probe, ProbeStatus, Selection, Source};

use super::choice::{applied, select};
use super::{explain, probing};
use crate::args::DryRun;
use crate::pipeline::{Ran, Ready, Tests};
use crate::{Context, Failure, Outcome, signals};

/// What lavapipe calls itself.
const LAVAPIPE: &str = "llvmpipe";

pub struct TestDriver {
    /// `None` when the choice does not resolve, and the tests need no driver.
    selection: Option<Selection>,
    /// What lit is to run in.
    pub env: Environment,
    /// The device that the Vulkan suites take, known after [`Self::guard`].
    device: Option<Device>,
    failed_on_lavapipe: bool,
    probing: Option<JoinHandle<hlsl_vk::Result<Probe>>>,
}

impl TestDriver {
    /// If `tests` may need a driver, refuses a missing one before anything is
    /// built, and starts a probe that runs beside the build.
    pub fn start(
        ctx: &Context,
        flag: Option<&str>,
        tests: &Tests,
        dry: DryRun,
    ) -> Result<Self, Failure> {
        let is_needed = matches!(tests, Tests::Offload { suites, .. }
            if suites.is_empty() || suites.iter().any(|suite| is_vulkan(suite)));
        let selection = match select(ctx, flag) {
            Err(failure) if is_needed => return Err(failure),
            selection => selection.ok(),
        };
        let env = (selection.as_ref()).map_or(ctx.env.clone(), |it| applied(ctx, it));
        let mut probing = None;
        if is_needed && !dry.dry_run {
            let (prober, env) = (probing::prober(ctx)?, env.clone());
            probing = Some(thread::spawn(move || prober.probe(&env)));
        }
        Ok(Self {
            selection,
            env,
            device: None,
            failed_on_lavapipe: false,
            probing,
        })
    }

    /// Runs `lit` beside the rest of the probe, and kills it if a driver or layer
    /// crashes or hangs. The suite asks for devices too, with no time limit and
    /// only a traceback to show.
    pub fn guard<T>(
        &mut self,
        ctx: &Context,
        ready: &Ready,
        lit: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let selection = self.selection.as_ref().filter(|_| uses_vulkan(ready));
        if selection.is_some_and(|it| *it.source() == Source::DefaultMissing) {
            ctx.out.note(explain::NO_LAVAPIPE);
        }
        let Some((selection, probing)) = selection.zip(self.probing.take()) else {
            return lit();
        };
        let (tree, has_ended) = (&ready.tree, AtomicBool::new(false));
        let (ran, probe) = thread::scope(|scope| {
            let watch = scope.spawn(|| {
                let probe = probing.join().ok()?;
                // A lesser fault stops nothing, since the suite may use another loader.
                let is_fatal = probe.as_ref().is_ok_and(|it| it.status().is_fatal());
                // Again and again, as lit may not have started yet.
                while is_fatal && signals::received().is_none() && !has_ended.load(Ordering::SeqCst)
                {
                    tree.kill_programs();
                    thread::sleep(Duration::from_millis(10));
                }
                Some(probe)
            });
            let ran = lit();
            has_ended.store(true, Ordering::SeqCst);
            (ran, watch.join())
        });
        if let (Ok(Some(probe)), None) = (probe, signals::received()) {
            let probe = probe?;
            if probe.status().is_fatal() {
                return Err(explain::diagnose(
                    ctx,
                    &probing::prober(ctx)?,
                    selection,
                    &probe,
                ));
            }
            self.device = probe.suite_device(&self.env).cloned();
        }
        ran
    }

    /// Fails if lit died of a Vulkan fault. After failed tests, says what the
    /// driver may have had to do with them.
    pub fn after_lit(&mut self, ctx: &Context, ready: &Ready, ran: &Ran) -> Outcome {
        let Some(selection) = self
            .selection
            .as_ref()
            .filter(|_| ran.ending != Ending::Interrupted)
        else {
            return Ok(());
        };
        let tests = ran.report.tests();
        if tests.is_empty() && ran.code != Some(0) {
            return self.explain_death(ctx, selection, ready, ran);
        }
        if !ran.report.failures().any(|test| is_vulkan(test.suite())) {
            return Ok(());
        }
        // lit hides from the tests the variables that had kept a culprit out of the probe.
        if !tests.iter().any(|test| *test.status() == Status::Pass) {
            let culprits = probing::prober(ctx)?.find_culprits(&self.env)?;
            if let Some(failure) = explain::blame(ctx, selection, &culprits) {
                let fixes = failure.hints.into_iter().filter_map(|hint| hint.command);
                let fixes: String = fixes.map(|fix| format!("\nto avoid it: {fix}")).collect();
                ctx.out.warn(failure.message + &fixes);
            }
        }
        self.failed_on_lavapipe = match &self.device {
            Some(device) => device.driver == LAVAPIPE,
            None => selection.name() == "lavapipe",
        };
        Ok(())
    }

    /// The driver and the device, for the record of a run that used them.
    pub fn description(&self, ready: &Ready) -> (Option<String>, Option<String>) {
        let selection = self.selection.as_ref().filter(|_| uses_vulkan(ready));
        let device = self.device.as_ref();
        (
            selection.map(|it| it.name().into()),
            device.map(|it| format!("{}, {}", it.name, it.driver_version)),
        )
    }

    /// Once in a command, however many runs it makes.
    pub fn remind(&self, ctx: &Context) {
        static REMINDER: Once = Once::new();
        if self.failed_on_lavapipe {
            REMINDER.call_once(|| {
                ctx.out.note(
                    "lavapipe is a software driver with gaps of its own, so confirm a \
                     failure on hardware; `hd vk-list --probe` shows what is here",
                );
            });
        }
    }

    /// Every suite but `unit` lists Vulkan devices as it starts, Direct3D's too.
    fn explain_death(
        &self,
        ctx: &Context,
        selection: &Selection,
        ready: &Ready,
        ran: &Ran,
    ) -> Outcome {
        let signs = ["api-query", "No target device found"];
        if ready.suites.is_empty() || !signs.iter().any(|sign| ran.output.contains(sign)) {
            return Ok(());
        }
        let prober = probing::prober(ctx)?;
        let probe = prober.probe(&self.env)?;
        match probe.status() {
            ProbeStatus::Ok => Ok(()),
            status if !uses_vulkan(ready) && !status.is_fatal() => Ok(()),
            _ => Err(explain::diagnose(ctx, &prober, selection, &probe)),
        }
    }
}

fn uses_vulkan(ready: &Ready) -> bool {
    ready.suites.iter().any(|suite| is_vulkan(suite.name()))
}

fn is_vulkan(suite: &str) -> bool {
    suite.split('-').any(|word| word == "vk")
}
