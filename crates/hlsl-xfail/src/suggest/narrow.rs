//! Takes machines out of a condition, and keeps it readable.

use crate::condition::{Expr, is_possible};
use crate::features::Rules;

/// Simplifying costs a search for each atom, so large conditions go without.
const MOST_ATOMS: usize = 32;

/// `expr && !excluded`, less every part that makes no difference.
pub(super) fn without(expr: &Expr, excluded: &Expr) -> Expr {
    let exact = Expr::all(excluded.alternatives().iter().map(opposite));
    let exact = expr.and(&exact);
    let implies =
        |a: &Expr, b: &Expr| is_possible(&a.and(&b.negated()), Rules::Certain) == Some(false);
    if implies(&exact, &Expr::FALSE) {
        return Expr::FALSE;
    }
    let mut best = exact.clone();
    while best.atoms().len() <= MOST_ATOMS
        && let Some(shorter) = (shortenings(&best).into_iter())
            .find(|shorter| implies(shorter, &exact) && implies(&exact, shorter))
    {
        best = shorter;
    }
    best
}

fn opposite(expr: &Expr) -> Expr {
    match expr {
        Expr::Name(name) if name == "Clang" => Expr::name("DXC"),
        Expr::Name(name) if name == "DXC" => Expr::name("Clang"),
        _ => expr.negated(),
    }
}

/// Each expression that is `expr` less one operand.
fn shortenings(expr: &Expr) -> Vec<Expr> {
    let (parts, join): (_, fn(Vec<Expr>) -> Expr) = match expr {
        Expr::Name(_) | Expr::Pattern(_) => return Vec::new(),
        Expr::Not(inner) => return shortenings(inner).iter().map(opposite).collect(),
        Expr::All(parts) => (parts, Expr::all),
        Expr::Any(parts) => (parts, Expr::any),
    };
    let mut all = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let with = |new: &[Expr]| join([&parts[..index], new, &parts[index + 1..]].concat());
        all.push(with(&[]));
        all.extend(
            shortenings(part)
                .into_iter()
                .map(|shorter| with(&[shorter])),
        );
    }
    all
}
