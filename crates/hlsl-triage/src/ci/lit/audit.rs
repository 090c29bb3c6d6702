//! Holds a run's results against lit's own counts.

use std::collections::BTreeMap;

use super::run::Run;
use super::syntax::CUSTOM;
use crate::Status;
use crate::ci::Caveat;

/// What the status lines were like.
pub(super) struct Shown {
    pub lines: usize,
    /// One is not a failure's, so lit printed one for every test.
    pub every_test: bool,
    pub shards: bool,
}

impl Run {
    /// The first reason to think that the run or its log is incomplete.
    pub(super) fn fault(&self, shown: &Shown, named: &BTreeMap<Status, usize>) -> Option<Caveat> {
        let selected = self.selected();
        let discovered = self.header.map(|it| it.discovered);
        let has_cases = shown.shards || discovered.is_some_and(|it| self.total > Some(it));
        let has_every_line = selected == Some(shown.lines);
        // GoogleTest's cases may skip themselves.
        if self.stopped || (self.counts.contains_key(&Status::Skipped) && !has_cases) {
            return Some(Caveat::Stopped);
        }
        let has_summary = self.total.is_some() || !self.counts.is_empty();
        let Some(total) = self.total.or(selected).filter(|_| has_summary) else {
            return Some(Caveat::CutShort);
        };
        if self.header.is_none() && !self.is_terse() && !has_every_line {
            return Some(Caveat::StartMissing);
        }
        let differ = |status: Option<&Status>, counted, found| {
            (counted != found).then(|| Caveat::CountsDiffer {
                status: status.filter(|it| **it != CUSTOM).cloned(),
                counted,
                found,
            })
        };
        let mut sums = [
            selected.filter(|_| shown.every_test).zip(Some(shown.lines)),
            (!self.is_terse()).then(|| (total, self.counts.values().sum())),
            discovered.filter(|_| !has_cases).zip(self.total),
        ]
        .into_iter()
        .flatten();
        let mut statuses = self.counts.keys().chain(named.keys());
        (sums.find_map(|(counted, found)| differ(None, counted, found))).or_else(|| {
            statuses.find_map(|status| {
                let [counted, found] =
                    [&self.counts, named].map(|it| it.get(status).map_or(0, |n| *n));
                // Debian's lit takes XPASS for a pass, and a custom code may be one.
                let is_always_named =
                    status.is_failure() && ![Status::XPass, CUSTOM].contains(status);
                let must_agree = is_always_named || (found > counted && !self.is_terse());
                differ(Some(status), counted, found).filter(|_| must_agree)
            })
        })
    }

    fn selected(&self) -> Option<usize> {
        (self.header.map(|it| it.selected)).or(self.place.map(|(_, of)| of))
    }

    /// Under `-q` the summary counts the failures alone.
    fn is_terse(&self) -> bool {
        !self.timed && self.counts.keys().all(Status::is_failure)
    }

    pub(super) fn unnamed(&self, named: &BTreeMap<Status, usize>) -> Option<Caveat> {
        let by_status: BTreeMap<_, _> = (self.counts.iter())
            .filter(|(status, _)| !matches!(status, Status::Skipped | Status::Excluded))
            .map(|(status, n)| {
                (
                    status.clone(),
                    n.saturating_sub(*named.get(status).unwrap_or(&0)),
                )
            })
            .filter(|(_, count)| *count > 0)
            .collect();
        let selected = self.selected();
        let tests = match self.is_terse() {
            true => selected.or(self.total)?.saturating_sub(self.entries.len()),
            false => by_status.values().sum(),
        };
        let by_status = by_status
            .into_iter()
            .filter(|(status, _)| *status != CUSTOM)
            .collect();
        (tests > 0).then_some(Caveat::Unnamed { tests, by_status })
    }
}
