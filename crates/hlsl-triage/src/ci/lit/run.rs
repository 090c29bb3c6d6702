//! One run of lit, from its header to its summary.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::audit::Shown;
use super::syntax::{CUSTOM, Header, LitLine, StatusLine};
use crate::ci::Caveat;
use crate::{Status, TestResult};

#[derive(Default)]
pub(super) struct Run {
    pub header: Option<Header>,
    /// From the status lines.
    pub entries: Vec<Entry>,
    /// From the closing lists.
    pub listed: Vec<Entry>,
    pub total: Option<usize>,
    /// The `(index, of)` of the last status line.
    pub place: Option<(usize, usize)>,
    pub counts: BTreeMap<Status, usize>,
    pub timed: bool,
    pub stopped: bool,
}

pub(super) struct Entry {
    name: String,
    pub status: Status,
    pub output: String,
    pub shortened: bool,
}

impl Entry {
    pub(super) fn new(name: &str, status: Status) -> Self {
        Self {
            name: name.into(),
            status,
            output: String::new(),
            shortened: false,
        }
    }

    /// lit runs a GoogleTest program in shards named `program/2/8`. Its closing
    /// lists, its summary and its reports have the cases instead.
    fn is_shard(&self) -> bool {
        let mut numbers = self.name.rsplit('/').map(str::parse::<usize>);
        matches!((numbers.next(), numbers.next()), (Some(Ok(of)), Some(Ok(index))) if index < of)
    }
}

impl Run {
    pub(super) fn is_old(&self) -> bool {
        self.header.is_some_and(|header| header.old)
    }

    pub(super) fn awaits_output(&self) -> bool {
        !self.is_closing() && self.entries.last().is_some_and(|it| it.output.is_empty())
    }

    /// Whether this can be the run's next status line.
    pub(super) fn leads_to(&self, line: &StatusLine) -> bool {
        let start = self.header.map(|header| (0, header.selected));
        let follows = |(index, of)| line.of == of && line.index > index;
        !self.is_closing() && self.place.or(start).is_none_or(follows)
    }

    /// Whether the line belongs to a later run.
    pub(super) fn ends_before(&self, line: &LitLine, indented: bool) -> bool {
        match line {
            // A terminal's progress bar has the header, centred, each time it is drawn.
            LitLine::Header(new) => !indented || self.is_closing() || self.header != Some(*new),
            LitLine::Status(line) => !self.leads_to(line),
            LitLine::List(_) | LitLine::Total(_) => self.total.is_some() || !self.counts.is_empty(),
            LitLine::TestingTime => self.timed,
            LitLine::Count(status, _) => *status != CUSTOM && self.counts.contains_key(status),
            _ => false,
        }
    }

    pub(super) fn add(&mut self, entry: Entry, line: &StatusLine) {
        self.place = Some((line.index, line.of));
        self.entries.push(entry);
    }

    pub(super) fn note(&mut self, line: &LitLine) {
        match line {
            LitLine::TestingTime => self.timed = true,
            LitLine::Stopped => self.stopped = true,
            LitLine::Count(status, more) if self.is_closing() && !self.has_all_counts() => {
                let count = self.counts.entry(status.clone()).or_default();
                *count = (*count + more).min(100_000_000);
            }
            _ => {}
        }
    }

    /// What then looks like a count is another program's.
    fn has_all_counts(&self) -> bool {
        self.total == Some(self.counts.values().sum())
    }

    fn is_closing(&self) -> bool {
        self.timed || self.total.is_some() || !self.listed.is_empty()
    }

    pub(super) fn finish(mut self, tests: &mut Vec<TestResult>, caveats: &mut Vec<Caveat>) {
        let shown = Shown {
            lines: self.entries.len(),
            every_test: (self.entries.iter()).any(|entry| !entry.status.is_failure()),
            shards: self.entries.iter().any(Entry::is_shard),
        };
        self.join_lists();
        // lit's JSON report has neither.
        (self.entries).retain(|it| !matches!(it.status, Status::Skipped | Status::Excluded));
        let mut named = BTreeMap::new();
        for entry in &self.entries {
            let is_custom = matches!(entry.status, Status::Other(_));
            let status = if is_custom {
                CUSTOM
            } else {
                entry.status.clone()
            };
            *named.entry(status).or_default() += 1;
        }
        let fault = self.fault(&shown, &named);
        let unnamed = fault.is_none().then(|| self.unnamed(&named)).flatten();
        let count = |fits: fn(&Entry) -> bool| {
            Some(self.entries.iter().filter(|it| fits(it)).count()).filter(|tests| *tests > 0)
        };
        let silent = count(|it| {
            it.status.is_failure() && it.status != Status::XPass && it.output.is_empty()
        });
        let found = [
            fault,
            unnamed,
            silent.map(|tests| Caveat::NoOutput { tests }),
            count(|it| it.shortened).map(|tests| Caveat::OutputShortened { tests }),
        ];
        (found.into_iter().flatten()).for_each(|caveat| caveat.add_to(caveats));
        let entries = self.entries.into_iter();
        tests.extend(entries.filter_map(|it| TestResult::new(&it.name, it.status, it.output)));
    }

    /// Adds the tests that only the closing lists name, and drops the shards.
    fn join_lists(&mut self) {
        let mut listed = std::mem::take(&mut self.listed);
        let in_lists: HashSet<_> = listed.iter().map(|it| it.name.as_str()).collect();
        // A shard stands for itself if it crashed, or the log ends before the lists.
        let stays = |it: &Entry| match self.total {
            Some(_) => in_lists.contains(it.name.as_str()),
            None => it.status.is_failure(),
        };
        let shards: Vec<_> = (self
            .entries
            .extract_if(.., |it| it.is_shard() && !stays(it)))
        .collect();
        let names = self.entries.iter().map(|it| it.name.as_str());
        let in_lines: HashSet<_> = names.filter(|name| in_lists.contains(name)).collect();
        listed.retain(|it| !in_lines.contains(it.name.as_str()));
        let mut outputs: HashMap<_, _> = shards.iter().flat_map(cases_of_shard).collect();
        for mut entry in listed {
            if let Some(output) = outputs.remove(&entry.name) {
                entry.output = format!("Script:\n--\n{output}");
            }
            if entry.status == CUSTOM {
                entry.status = Status::Other("UNKNOWN".into());
            }
            self.entries.push(entry);
        }
    }
}

/// The name and output of each case that failed in a shard.
fn cases_of_shard(shard: &Entry) -> impl Iterator<Item = (String, &str)> {
    let program = shard
        .name
        .rsplitn(3, '/')
        .last()
        .filter(|it| it.len() < 1024);
    let cases = shard.output.split("Script:\n--\n").skip(1).take(10_000);
    cases.filter_map(move |output| {
        let (_, case) = output.lines().next()?.rsplit_once(" --gtest_filter=")?;
        Some((
            format!("{}/{}", program?, case.replacen('.', "/", 1)),
            output,
        ))
    })
}
