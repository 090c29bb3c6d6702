//! Reads lit's console output, among whatever else a job printed.

mod audit;
mod block;
mod run;
mod syntax;

use super::limit::{Budget, Limit, Stop};
use super::machine::Machine;
use super::{Caveat, Job};
use crate::{Status, TestResult};
use block::Block;
use run::{Entry, Run};
use syntax::{Header, LitLine, StatusLine};

/// What one job printed. It may run lit any number of times.
pub(super) struct Console<'a> {
    budget: &'a Budget,
    run: Option<Run>,
    /// The output of the run's last test.
    block: Option<Block>,
    /// The last line was a result, so its output may follow.
    output_may_follow: bool,
    /// The status of the closing list that is being read.
    list: Option<Status>,
    has_run: bool,
    tests: Vec<TestResult>,
    caveats: Vec<Caveat>,
    machine: Machine,
}

/// How the output starts that `-a` shows with no banner.
const OUTPUT_STARTS: [&str; 5] = [
    "Exit Code: ",
    "Script:",
    "Test requires ",
    "Test does not ",
    "Test is unsupported",
];

impl<'a> Console<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self {
            budget,
            run: None,
            block: None,
            output_may_follow: false,
            list: None,
            has_run: false,
            tests: Vec::new(),
            caveats: Vec::new(),
            machine: Machine::default(),
        }
    }

    pub(super) fn has_run(&self) -> bool {
        self.has_run
    }

    pub(super) fn is_within_output(&self) -> bool {
        (self.block.as_ref()).is_some_and(|block| !block.has_likely_ended())
    }

    pub(super) fn note_shortened_line(&mut self) {
        if let Some(block) = &mut self.block {
            block.shortened |= !block.may_have_ended();
        }
    }

    pub(super) fn read(&mut self, line: &str) -> Result<(), Stop> {
        // A progress bar is wiped by writing over it.
        let shown = match memchr::memrchr(b'\r', line.as_bytes()) {
            Some(wipe) => &line[wipe + 1..],
            None => line,
        };
        let (Some(block), Some(run)) = (&mut self.block, &self.run) else {
            return self.read_outside_output(shown);
        };
        let text = shown.trim_ascii_end();
        if block.may_have_ended() && StatusLine::parse(text).is_some_and(|it| run.leads_to(&it)) {
            // No more than a progress bar lies between.
            self.close_block()?;
            return self.read_outside_output(shown);
        }
        if block.has_likely_ended() && Header::parse(text.trim_ascii_start()).is_some() {
            self.settle_blocks()?;
            return self.read_outside_output(shown);
        }
        block.push(if block.may_have_ended() { shown } else { line });
        match block.is_far_past_end() {
            true => self.settle_blocks(),
            false => Ok(()),
        }
    }

    /// No run of lit goes on past this point.
    pub(super) fn end_step(&mut self) -> Result<(), Stop> {
        self.settle_blocks()?;
        self.end_run();
        self.machine.end_step();
        Ok(())
    }

    pub(super) fn into_job(self, label: String) -> Job {
        Job::new(label, self.tests, self.caveats).ran_on(self.machine)
    }

    /// Gives the last test its output, and returns the lines after it.
    fn close_block(&mut self) -> Result<String, Stop> {
        let (Some(mut block), Some(run)) = (self.block.take(), &mut self.run) else {
            return Ok(String::new());
        };
        let (output, rest) = block.split();
        if let Some(test) = run.entries.last_mut()
            && test.status != Status::Pass
        {
            self.budget.spend(Limit::Kept, output.len())?;
            (test.output, test.shortened) = (output, block.shortened);
        }
        Ok(rest)
    }

    /// Takes the last possible end as the real one, and reads on from there.
    fn settle_blocks(&mut self) -> Result<(), Stop> {
        while self.block.is_some() {
            let rest = self.close_block()?;
            // With `-v -a`, DXC's lit prints a failure's output a second time.
            self.output_may_follow = self.run.as_ref().is_some_and(Run::is_old);
            for line in rest.lines() {
                self.budget.spend(Limit::Lines, 1)?;
                self.read(line)?;
            }
        }
        Ok(())
    }

    fn read_outside_output(&mut self, whole_line: &str) -> Result<(), Stop> {
        let line = whole_line.trim_ascii_end();
        if line.is_empty() {
            return self.machine.read(line, self.budget);
        }
        if std::mem::take(&mut self.output_may_follow)
            && OUTPUT_STARTS.iter().any(|start| line.starts_with(start))
        {
            let block = match self.run.as_ref().is_some_and(Run::is_old) {
                true => Block::without_stars(),
                false => Block::default(),
            };
            self.block.insert(block).push(whole_line);
            return Ok(());
        }
        if let Some(status) = self.list.take()
            && line.starts_with("  ")
            && line.contains(" :: ")
        {
            let entry = self.entry(line.trim_start(), status.clone())?;
            self.list = Some(status);
            let run = self.current_run();
            run.listed.push(entry);
            // As many as there were status lines may be repeats of those.
            let is_new = run.listed.len() > run.entries.len();
            return self.budget.spend(Limit::Tests, is_new.into());
        }
        match LitLine::parse(line) {
            Some(lits) => self.follow(lits, line.starts_with(' ')),
            None => self.machine.read(whole_line, self.budget),
        }
    }

    fn follow(&mut self, line: LitLine, indented: bool) -> Result<(), Stop> {
        if self
            .run
            .as_ref()
            .is_some_and(|run| run.ends_before(&line, indented))
        {
            self.end_run();
        }
        match line {
            LitLine::Header(header) => self.current_run().header = Some(header),
            LitLine::Status(line) => {
                self.budget.spend(Limit::Tests, 1)?;
                let entry = self.entry(line.name, line.code.to_string().into())?;
                self.current_run().add(entry, &line);
                self.output_may_follow = true;
            }
            LitLine::Banner if self.run.as_ref().is_some_and(Run::awaits_output) => {
                self.block = Some(Block::default());
            }
            // Other programs print lines like the rest, so most cannot start a run.
            LitLine::List(status) => self.list = Some(status),
            LitLine::Total(total) => self.current_run().total = Some(total),
            LitLine::Fatal(message) => {
                let message = message[..message.floor_char_boundary(500)].into();
                Caveat::LitFailed { message }.add_to(&mut self.caveats);
            }
            line => self.run.iter_mut().for_each(|run| run.note(&line)),
        }
        Ok(())
    }

    fn entry(&self, name: &str, status: Status) -> Result<Entry, Stop> {
        (self.budget).spend(Limit::Kept, name.len() + status.as_str().len())?;
        Ok(Entry::new(name, status))
    }

    fn current_run(&mut self) -> &mut Run {
        self.has_run = true;
        self.run.get_or_insert_default()
    }

    fn end_run(&mut self) {
        (self.output_may_follow, self.list) = (false, None);
        if let Some(run) = self.run.take() {
            run.finish(&mut self.tests, &mut self.caveats);
        }
    }
}
