use crate::build::Need;
use crate::runs::{self, CompareOutcome, RunReport};
use crate::{BuildFlags, Engine, Error, Plan, Result, Target, Tests, check};

/// Asks for the same tests to be run in several suites, or on several drivers.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CompareRequest {
    /// What to test, and against what.
    pub target: Target,
    /// How to run the programs.
    pub flags: BuildFlags,
    /// The suites; with none, all.
    pub suites: Vec<String>,
    /// The Vulkan drivers; with none, the chosen one.
    pub drivers: Vec<String>,
    /// Which tests; with none, all.
    pub selectors: Vec<String>,
    /// More arguments for lit. Each is split as a shell would.
    pub lit_args: Vec<String>,
}

impl Engine {
    /// Makes one run of all the suites for each driver. Nothing is pinned.
    pub fn plan_compare(&self, request: &CompareRequest) -> Result<Plan<CompareOutcome>> {
        if request.suites.len() == 1 && request.drivers.len() < 2 {
            return Err(Error::NothingToCompare);
        }
        let ctx = check::flags(self, &request.flags, &request.target)?;
        let (resolver, target) = check::target(&ctx, &request.target)?;
        let tests = Tests::InSuites(request.suites.clone(), request.selectors.clone());
        let profile = request.target.profile.as_deref();
        let (project, selected) = check::read_tests(&ctx, (&resolver, &target), profile, &tests)?;
        let on = |driver| check::lit(&ctx, &selected, &request.lit_args, driver);
        let mut names = request.drivers.iter().map(String::as_str);
        let (options, first) = on(names.next())?;
        let mut drivers = vec![first];
        for name in names {
            drivers.push(on(Some(name))?.1);
        }
        check::selection(&ctx, &project, &selected)?;
        check::project(&ctx, &project)?;
        Ok(Plan::open_ended(ctx, move |executor| {
            let probes = Vec::from_iter(drivers.iter().map(|it| it.start_probe(executor)));
            let built = executor.build_tests(&project, &selected, &options, Need::UpToDate)?;
            if executor.is_preview() {
                executor.list(drivers.iter().map(|_| built.step.description()));
                return Ok(None);
            }
            let (mut made, mut failed_on_lavapipe) = (Vec::new(), false);
            for (driver, probe) in drivers.iter().zip(probes) {
                let recorded = executor.run_recorded(&built, driver, probe)?;
                executor.check_not_cancelled()?;
                match recorded.lit.fault {
                    Some(fault) if fault.is_bad_selector() => return Err(fault),
                    // One broken driver should not cost the others their columns.
                    Some(fault) => executor.ctx.warn(fault),
                    None => {}
                }
                failed_on_lavapipe |= recorded.failed_on_lavapipe;
                let id = recorded.run.as_ref().map(|run| format!("run {}", run.id()));
                let label = Vec::from_iter(driver.name(&built).into_iter().chain(id)).join(", ");
                let (run, report) = (recorded.run, recorded.lit.report);
                made.push((RunReport::new(label, run, report), recorded.lit.state));
            }
            runs::prune(executor.ctx);
            let mut outcome = CompareOutcome::of(made)?;
            outcome.failed_on_lavapipe = failed_on_lavapipe;
            Ok(Some(outcome))
        }))
    }
}
