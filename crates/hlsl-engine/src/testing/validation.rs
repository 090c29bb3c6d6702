//! Has `spirv-val` judge the modules of Vulkan tests. A driver may do anything with
//! an invalid one, so such a failure is the compiler's.

use std::io::Read;
use std::time::{Duration, Instant, SystemTime};

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use hlsl_process::Process;
use hlsl_triage::{Compiler, InvalidModule, Report, Stage, TestResult};
use hlsl_vk::Prober;

use super::built::BuiltTests;
use super::driver::is_vulkan;
use crate::context::Context;
use crate::doctor::Package;
use crate::project::Project;
use crate::{Error, Result};

pub(crate) const LAYER: &str = "VK_LAYER_KHRONOS_validation";

/// What Clang itself validates with. The suite's devices have the scalar layout.
pub(crate) const VALIDATOR_OPTIONS: [&str; 3] =
    ["--target-env", "vulkan1.3", "--scalar-block-layout"];

const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

/// How long the finished tests of an interrupted run are still judged.
const GRACE: Duration = Duration::from_secs(2);

/// Which tests' modules are judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// Those that failed in the driver or in their results, if there is a validator.
    Failures,
    /// Those that passed too, under the validation layer.
    Everything,
}

/// Puts the validation layer into `env`. Refuses if that or the validator is
/// missing, since the tests would then pass unchecked.
pub(super) fn turn_on(project: &Project, prober: &Prober, env: &mut Environment) -> Result<()> {
    const PURPOSE: &str = "for --validate";
    if project.find_program("spirv-val", env).is_none() {
        return Err(Package::SPIRV_TOOLS.missing("spirv-val", PURPOSE, env));
    }
    let others = env.get("VK_INSTANCE_LAYERS").filter(|it| *it != LAYER);
    let layers = Vec::from_iter([LAYER].into_iter().chain(others));
    env.set(
        "VK_INSTANCE_LAYERS",
        layers.join(if cfg!(windows) { ";" } else { ":" }),
    );
    // lit keeps these from the tests.
    let mut as_in_tests = env.clone();
    for name in ["CONFIG_HOME", "CONFIG_DIRS", "DATA_HOME", "DATA_DIRS"] {
        as_in_tests.remove(&format!("XDG_{name}"));
    }
    let probe = prober.probe(&as_in_tests)?;
    let device = probe.suite_device(env);
    match device.is_some_and(|it| it.tool_layers.iter().any(|it| it == LAYER)) {
        true => Ok(()),
        false => Err(Package::VALIDATION_LAYER.missing("Vulkan's validation layer", PURPOSE, env)),
    }
}

pub(super) struct Validation<'a> {
    pub ctx: &'a Context,
    pub tests: &'a BuiltTests<'a>,
    pub scope: Scope,
    /// When the run began, by the clock of the tree's files.
    pub since: SystemTime,
}

impl Validation<'_> {
    pub(super) fn apply_to(&self, report: &mut Report) -> Result<()> {
        let suspects = report.tests().iter().map(|it| self.modules_to_judge(it));
        let suspects = Vec::from_iter(suspects);
        let env = &self.ctx.env;
        let judged = || (report.tests().iter().zip(&suspects)).filter(|(_, it)| !it.is_empty());
        if self.scope == Scope::Failures && judged().next().is_none() {
            return Ok(());
        }
        let Some(program) = self.tests.project.find_program("spirv-val", env) else {
            if self.scope == Scope::Everything {
                return Err(Package::SPIRV_TOOLS.missing("spirv-val", "for --validate", env));
            } else if judged().any(|(test, _)| test.status().is_failure()) {
                self.ctx.note(format!(
                    "with no spirv-val, an invalid module is blamed on the driver or its results; \
                     `{}` installs it",
                    Package::SPIRV_TOOLS.command(env)
                ));
            }
            return Ok(());
        };
        let (validator, mut results) = (Compiler::probe(&program, env), Vec::new());
        let (started, mut disputed) = (Instant::now(), 0);
        let is_cancelled = || self.ctx.cancel.is_cancelled() && started.elapsed() > GRACE;
        for (test, modules) in report.tests().iter().zip(&suspects) {
            let mut verdicts = modules
                .iter()
                .map(|it| self.judge(&validator, it, &is_cancelled));
            let invalid = verdicts.find_map(Result::transpose).transpose()?;
            let is_valid = !modules.is_empty() && invalid.is_none();
            disputed += usize::from(is_valid && test.layer_rejects_module());
            let judged = invalid
                .into_iter()
                .fold(test.clone(), TestResult::with_invalid_module);
            results.push(match self.scope {
                Scope::Everything if is_vulkan(test.suite()) => judged.validated(),
                _ => judged,
            });
        }
        if disputed > 0 {
            self.ctx.warn(format!(
                "the validation layer calls modules invalid that {} accepts ({disputed}); the \
                 layer has its own copy of the validator, so try a newer layer",
                validator.version.as_deref().unwrap_or("spirv-val")
            ));
        }
        *report = results.into_iter().collect();
        Ok(())
    }

    fn modules_to_judge(&self, test: &TestResult) -> Vec<Utf8PathBuf> {
        let status = test.status();
        match test.failure().map(|it| it.stage()) {
            _ if !is_vulkan(test.suite()) || !status.was_executed() => Vec::new(),
            Some(Stage::Run | Stage::Compare) => {
                let commands = test.commands();
                let last_run = commands.iter().rfind(|it| it.contains("offloader"));
                let was_run = |module: &Utf8PathBuf| {
                    (last_run.zip(module.file_name())).is_some_and(|(line, it)| line.contains(it))
                };
                Vec::from_iter(self.modules_of(test).into_iter().filter(was_run))
            }
            None if self.scope == Scope::Everything && !status.is_failure() => {
                self.modules_of(test)
            }
            _ => Vec::new(),
        }
    }

    /// The SPIR-V files that the test has written in this run.
    fn modules_of(&self, test: &TestResult) -> Vec<Utf8PathBuf> {
        let is_module = |file: &Utf8PathBuf| {
            let mut magic = [0; 4];
            let read = std::fs::File::open(file).and_then(|mut it| it.read_exact(&mut magic));
            let modified = file.metadata().and_then(|it| it.modified());
            read.is_ok() && magic == SPIRV_MAGIC && modified.is_ok_and(|it| it >= self.since)
        };
        let suite = self
            .tests
            .suites
            .iter()
            .find(|it| it.name() == test.suite());
        let files = suite.map(|it| hlsl_build::lit::files_of(&it.temporary(test.name())));
        files.into_iter().flatten().filter(is_module).collect()
    }

    fn judge(
        &self,
        validator: &Compiler,
        module: &Utf8Path,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<InvalidModule>> {
        let mut command = self.ctx.env.command(&validator.path);
        let process = Process::new(command.args(VALIDATOR_OPTIONS).arg(module));
        let process = process.time_limit(Duration::from_secs(60));
        let name = module.file_name().unwrap_or_default();
        let failed = |why: String| Error::ValidatorFailed(validator.path.clone(), name.into(), why);
        let output = process.cancel_when(is_cancelled).output();
        let output = output.map_err(|error| failed(error.to_string()))?;
        if output.status.success() {
            return Ok(None);
        }
        let printed = String::from_utf8_lossy(&output.stderr);
        let version = validator.version.as_deref().unwrap_or("spirv-val");
        let invalid = InvalidModule::of(name, version, &printed);
        let complaint = printed.lines().next().map(String::from);
        (invalid.map(Some)).ok_or_else(|| failed(complaint.unwrap_or(output.status.to_string())))
    }
}
