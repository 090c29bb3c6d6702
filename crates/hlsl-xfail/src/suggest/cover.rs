//! The simplest condition that holds on some machines and on none of others.
//!
//! The shortest is often a coincidence: `Linux` tells a laptop from all of CI.
//! So the compiler, API and device separate whatever they can, and other
//! features only what is left.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::Machine;
use crate::condition::{Expr, is_name};
use crate::features::{self, APIS, COMPILERS, MAC_DRIVERS, SOFTWARE_DEVICES, VENDORS};

/// How many sets of terms are tried before the best so far is taken.
const MOST_TRIES: usize = 20_000;

/// Ordered as they are written in a condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Literal<'a> {
    is_negated: bool,
    rank: u8,
    name: &'a str,
}

/// Literals joined by `&&`.
type Term<'a> = BTreeSet<Literal<'a>>;

/// Ranks up to this one say what kind of machine it is.
const IDENTITY: u8 = 2;

fn rank(name: &str) -> u8 {
    match name {
        _ if COMPILERS.contains(&name) => 0,
        _ if APIS.contains(&name) => 1,
        _ if features::is_device(name) || MAC_DRIVERS.contains(&name) => IDENTITY,
        _ if features::INTEL_GENERATIONS.contains(&name) => 3,
        "host-arm64" => 4,
        _ if features::WARP_ARCHITECTURES.contains(&name) => 5,
        _ if features::SYSTEMS.contains(&name) => 6,
        "AVX512" => 7,
        _ if name.starts_with("VK_") => 9,
        _ => 8,
    }
}

impl Literal<'_> {
    fn on(&self, machine: &Machine) -> Option<bool> {
        machine.has(self.name).map(|has| has != self.is_negated)
    }

    fn expr(&self) -> Expr {
        let name = Expr::name(self.name);
        if self.is_negated {
            name.negated()
        } else {
            name
        }
    }
}

/// A negation also takes in machines that nobody has thought of, so costs more.
fn cost(term: &Term<'_>) -> usize {
    term.iter().map(|l| 2 + usize::from(l.is_negated)).sum()
}

/// A condition that surely holds on each of `wanted` and surely on none of
/// `avoided`, if any; and those of `wanted` that it has to leave out.
pub(super) fn cover<'a>(
    wanted: &[&'a Machine],
    avoided: &[&Machine],
) -> (Option<Expr>, Vec<&'a Machine>) {
    let mut terms = BTreeSet::new();
    let (mut covered, mut left_out) = (Vec::new(), Vec::new());
    for &machine in wanted {
        let own = terms_for(machine, avoided);
        if own.is_empty() {
            &mut left_out
        } else {
            &mut covered
        }
        .push(machine);
        terms.extend(own);
    }
    let reach = |term: &Term<'_>| {
        let holds = |&index: &usize| term.iter().all(|l| l.on(covered[index]) == Some(true));
        (0..covered.len()).filter(holds).collect::<BTreeSet<_>>()
    };
    let mut options: Vec<_> = terms.iter().map(|term| (term, reach(term))).collect();
    options.sort_by_cached_key(|(term, reach)| (Reverse(reach.len()), cost(term)));
    let mut search = Search {
        options: &options,
        best: None,
        tries: 0,
    };
    search.extend(&mut Vec::new(), &(0..covered.len()).collect());
    let best = search.best.filter(|_| !covered.is_empty());
    (
        best.map(|(_, terms)| factored(terms.into_iter().cloned().collect())),
        left_out,
    )
}

/// The terms that hold on `machine` and on none of `avoided`.
fn terms_for<'a>(machine: &'a Machine, avoided: &[&'a Machine]) -> Vec<Term<'a>> {
    let present = avoided.iter().chain([&machine]).flat_map(|m| m.features());
    let names: BTreeSet<&str> = present
        .chain(APIS)
        .chain(VENDORS)
        .chain(SOFTWARE_DEVICES)
        .collect();
    // Each literal that holds on `machine`, with the avoided that it rules out.
    let mut literals: Vec<(Literal<'a>, BTreeSet<usize>)> = Vec::new();
    for name in names {
        let is_usable = is_name(name)
            && !features::is_from_lit(name)
            && !["goldenimage", "true"].contains(&name);
        let Some(has) = machine.has(name).filter(|_| is_usable) else {
            continue;
        };
        let literal = Literal {
            is_negated: !has,
            rank: rank(name),
            name,
        };
        let rules_out = (0..avoided.len()).filter(|&i| literal.on(avoided[i]) == Some(false));
        let rules_out: BTreeSet<usize> = rules_out.collect();
        if !rules_out.is_empty() && (has || literal.rank > 0) {
            literals.push((literal, rules_out));
        }
    }
    literals.sort_by_key(|(literal, _)| (literal.rank, literal.is_negated));
    let identity: Vec<_> = literals
        .iter()
        .filter(|(l, _)| l.rank <= IDENTITY)
        .collect();
    let positive: Vec<_> = identity
        .iter()
        .copied()
        .filter(|(l, _)| !l.is_negated)
        .collect();
    let by_identity: BTreeSet<usize> = positive.iter().flat_map(|l| &l.1).copied().collect();

    let mut cores = vec![Vec::new()];
    for &literal in identity.iter().take(24) {
        let longer = cores.iter().filter(|core| core.len() < 3);
        let longer: Vec<_> = longer
            .map(|core| [&core[..], &[literal]].concat())
            .collect();
        cores.extend(longer);
    }
    cores.push(positive);
    let completed = cores.into_iter().filter_map(|core| {
        let mut left: BTreeSet<usize> = (0..avoided.len()).collect();
        left.retain(|index| !core.iter().any(|l| l.1.contains(index)));
        if !left.is_disjoint(&by_identity) {
            return None;
        }
        let mut term: Term<'a> = core.iter().map(|l| l.0).collect();
        while !left.is_empty() {
            let useful = literals.iter().filter(|l| !l.1.is_disjoint(&left));
            let (literal, rules_out) = useful.min_by_key(|(literal, rules_out)| {
                (
                    literal.rank > 7,
                    Reverse(rules_out.intersection(&left).count()),
                )
            })?;
            term.insert(*literal);
            left.retain(|index| !rules_out.contains(index));
        }
        Some(term)
    });
    completed.collect()
}

/// Finds the cheapest terms that together reach every wanted machine.
struct Search<'a> {
    options: &'a [(&'a Term<'a>, BTreeSet<usize>)],
    best: Option<(usize, Vec<&'a Term<'a>>)>,
    tries: usize,
}

impl<'a> Search<'a> {
    fn extend(&mut self, chosen: &mut Vec<&'a Term<'a>>, left: &BTreeSet<usize>) {
        self.tries += 1;
        let total = chosen.iter().map(|term| cost(term)).sum();
        if (self.best.as_ref()).is_some_and(|best| best.0 <= total || self.tries > MOST_TRIES) {
            return;
        }
        let Some(next) = left.first() else {
            self.best = Some((total, chosen.clone()));
            return;
        };
        for (term, reach) in self.options.iter().filter(|o| o.1.contains(next)) {
            chosen.push(term);
            self.extend(chosen, &(left - reach));
            chosen.pop();
        }
    }
}

/// Joins terms by `||`, and writes a literal that several share only once.
fn factored(terms: Vec<Term<'_>>) -> Expr {
    if terms.iter().any(Term::is_empty) {
        return Expr::TRUE;
    }
    let uses = |literal: &Literal<'_>| terms.iter().filter(|t| t.contains(literal)).count();
    let commonest = terms
        .iter()
        .flatten()
        .min_by_key(|&l| (Reverse(uses(l)), *l));
    let Some(&literal) = commonest else {
        return Expr::FALSE;
    };
    let (mut with, others): (Vec<_>, _) = terms.into_iter().partition(|t| t.contains(&literal));
    for term in &mut with {
        term.remove(&literal);
    }
    Expr::any([literal.expr().and(&factored(with)), factored(others)])
}
