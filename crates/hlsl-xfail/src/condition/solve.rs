//! Whether an expression can be true: a backtracking search with a budget.

use super::Expr;
use super::expr::fold;
use crate::features::{self, Rules};

/// How many nodes one question may visit. The suite's need a few thousand.
const MOST_STEPS: usize = 200_000;
const MOST_ATOMS: usize = 128;

/// `None` when the budget runs out. Patterns count as free, so "no" is certain.
pub(crate) fn is_possible(expr: &Expr, rules: Rules) -> Option<bool> {
    is_possible_on(expr, rules, &|_| None)
}

/// As [`is_possible`], with the atoms that `known` has a value for fixed.
pub(crate) fn is_possible_on(
    expr: &Expr,
    rules: Rules,
    known: &dyn Fn(&Expr) -> Option<bool>,
) -> Option<bool> {
    let mut atoms = Vec::new();
    let goal = Node::new(expr, &mut atoms)?;
    let names = atoms.iter().flat_map(|atom| atom.names());
    let constraints = features::constraints(names.collect(), rules);
    let root = Node::All(vec![goal, Node::new(&constraints, &mut atoms)?]);
    let values = atoms.iter().map(|&atom| match atom {
        // lit counts `true` among every machine's features.
        Expr::Pattern(pattern) if pattern.matches("true") == Some(true) => Some(true),
        _ => known(atom),
    });
    let values = values.collect();
    Search { values, steps: 0 }.satisfy(&root)
}

/// An expression whose atoms are numbered.
enum Node {
    Atom(usize),
    Not(Box<Node>),
    All(Vec<Node>),
    Any(Vec<Node>),
}

impl Node {
    fn new<'a>(expr: &'a Expr, atoms: &mut Vec<&'a Expr>) -> Option<Self> {
        let mut each = |parts: &'a [Expr]| -> Option<Vec<Self>> {
            parts.iter().map(|part| Self::new(part, atoms)).collect()
        };
        Some(match expr {
            Expr::All(parts) => Self::All(each(parts)?),
            Expr::Any(parts) => Self::Any(each(parts)?),
            Expr::Not(inner) => Self::Not(Box::new(Self::new(inner, atoms)?)),
            atom => match atoms.iter().position(|&seen| seen == atom) {
                Some(index) => Self::Atom(index),
                None if atoms.len() == MOST_ATOMS => return None,
                None => {
                    atoms.push(atom);
                    Self::Atom(atoms.len() - 1)
                }
            },
        })
    }
}

struct Search {
    values: Vec<Option<bool>>,
    steps: usize,
}

impl Search {
    fn satisfy(&mut self, root: &Node) -> Option<bool> {
        let mut open = None;
        if let Some(value) = self.value(root, &mut open) {
            return Some(value);
        }
        let atom = open.filter(|_| self.steps < MOST_STEPS)?;
        for choice in [true, false] {
            self.values[atom] = Some(choice);
            if self.satisfy(root)? {
                return Some(true);
            }
        }
        self.values[atom] = None;
        Some(false)
    }

    /// Where the value is unknown, `open` gets an atom that it depends on.
    fn value(&mut self, node: &Node, open: &mut Option<usize>) -> Option<bool> {
        self.steps += 1;
        let before = *open;
        let value = match node {
            Node::Atom(index) => {
                open.get_or_insert(*index);
                self.values[*index]
            }
            Node::Not(inner) => self.value(inner, open).map(|value| !value),
            Node::All(parts) => fold(parts.iter().map(|part| self.value(part, open)), false),
            Node::Any(parts) => fold(parts.iter().map(|part| self.value(part, open)), true),
        };
        if value.is_some() {
            *open = before;
        }
        value
    }
}
