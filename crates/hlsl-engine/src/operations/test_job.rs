//! A checked request to test, which can also be made of another project.

use hlsl_build::lit::Options;
use hlsl_triage::Report;

use crate::Result;
use crate::build::Need;
use crate::executor::Executor;
use crate::project::Project;
use crate::testing::{RecordedRun, Selected, TestDriver};

pub(crate) struct TestJob {
    pub project: Project,
    pub selected: Selected,
    pub options: Options,
    pub driver: TestDriver,
    pub need: Need,
}

impl TestJob {
    pub(super) fn preview(&self, executor: &Executor) -> Result<()> {
        let built =
            executor.build_tests(&self.project, &self.selected, &self.options, self.need)?;
        executor.list([built.step.description()]);
        Ok(())
    }

    /// Builds, runs and records these tests of that project.
    pub(crate) fn run_on(
        &self,
        executor: &Executor,
        project: &Project,
        selected: &Selected,
        options: &Options,
    ) -> Result<RecordedRun> {
        let probe = self.driver.start_probe(executor);
        let built = executor.build_tests(project, selected, options, self.need)?;
        executor.run_recorded(&built, &self.driver, probe)
    }

    /// The same with no filter and no record.
    pub(crate) fn rerun(
        &self,
        executor: &Executor,
        project: &Project,
        selected: &Selected,
    ) -> Result<Report> {
        let (probe, options) = (self.driver.start_probe(executor), self.options.for_rerun());
        let built = executor.build_tests(project, selected, &options, self.need)?;
        let lit = self
            .driver
            .run_lit(executor, &built, probe, &mut None, None)?;
        lit.fault.map_or(Ok(lit.report), Err)
    }
}
