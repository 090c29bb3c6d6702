//! Which commit tells the most, in a history that may have merges.

use std::collections::HashMap;

use super::Verdict;

/// The commits after the good end, by position. Children come before their
/// parents, so the bad end is at 0.
#[derive(Clone, Debug)]
pub(super) struct Graph {
    pub ids: Vec<String>,
    positions: HashMap<String, usize>,
    parents: Vec<Vec<usize>>,
}

impl Graph {
    pub(super) fn new(history: Vec<(String, Vec<String>)>) -> Self {
        let (ids, parents): (Vec<_>, Vec<_>) = history.into_iter().unzip();
        let positions: HashMap<_, _> = ids.iter().cloned().zip(0..).collect();
        let known = |parents: &Vec<String>| {
            let parents = parents.iter();
            parents
                .filter_map(|id| positions.get(id).copied())
                .collect()
        };
        Self {
            parents: parents.iter().map(known).collect(),
            ids,
            positions,
        }
    }

    /// The commits that may be the first bad one, newest first, each with
    /// whether it was tried. The first is the oldest that is known to be bad.
    pub(super) fn suspects<'a>(
        &self,
        verdicts: impl Iterator<Item = (&'a str, Verdict)>,
    ) -> Vec<(usize, bool)> {
        let mut open = vec![true; self.ids.len()];
        let mut tried = vec![false; self.ids.len()];
        for (id, verdict) in verdicts {
            let Some(&at) = self.positions.get(id) else {
                continue;
            };
            tried[at] = true;
            if verdict != Verdict::Skipped {
                let ancestors = self.ancestors(at, &open);
                for (open, is_ancestor) in open.iter_mut().zip(ancestors) {
                    *open &= is_ancestor == (verdict == Verdict::Bad);
                }
            }
        }
        let suspects = tried.into_iter().enumerate();
        suspects.filter(|&(at, _)| open[at]).collect()
    }

    /// The untried suspect that comes nearest to halving the suspects.
    pub(super) fn choose(&self, suspects: &[(usize, bool)]) -> Option<usize> {
        let mut open = vec![false; self.ids.len()];
        for &(at, _) in suspects {
            open[at] = true;
        }
        let mut weights = vec![0; self.ids.len()];
        for &(at, _) in suspects.iter().rev() {
            let mut parents = self.parents[at].iter().filter(|&&parent| open[parent]);
            weights[at] = match (parents.next(), parents.next()) {
                (None, _) => 1,
                (Some(&only), None) => weights[only] + 1,
                _ => self
                    .ancestors(at, &open)
                    .into_iter()
                    .filter(|&is| is)
                    .count(),
            };
        }
        // A build stays broken for a run of commits, and trying each neighbour
        // in turn would cost a build apiece. So a commit counts for no more
        // than the stretch between it and a skipped one allows.
        let skipped = suspects.iter().skip(1).filter(|&&(_, tried)| tried);
        let skipped: Vec<usize> = skipped.map(|&(at, _)| weights[at]).collect();
        let worth = |at: usize| {
            let weight: usize = weights[at];
            let gaps = skipped.iter().map(|other| weight.abs_diff(*other));
            let balance = weight.min(suspects.len() - weight);
            (gaps.fold(balance, usize::min), balance)
        };
        let untried = suspects.iter().filter(|&&(_, tried)| !tried);
        untried.map(|&(at, _)| at).max_by_key(|&at| worth(at))
    }

    /// Marks `start` and its ancestors, going through `open` commits only.
    fn ancestors(&self, start: usize, open: &[bool]) -> Vec<bool> {
        let mut seen = vec![false; self.ids.len()];
        let mut pending = vec![start];
        while let Some(at) = pending.pop() {
            if open[at] && !std::mem::replace(&mut seen[at], true) {
                pending.extend(&self.parents[at]);
            }
        }
        seen
    }
}
