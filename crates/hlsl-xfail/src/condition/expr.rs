use std::fmt;
use std::sync::Arc;

use super::Pattern;

/// A condition as a tree. An empty `All` is true and an empty `Any` false.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    Name(String),
    Pattern(Arc<Pattern>),
    Not(Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
}

impl Expr {
    pub(crate) const TRUE: Self = Self::All(Vec::new());
    pub(crate) const FALSE: Self = Self::Any(Vec::new());

    pub(crate) fn name(name: &str) -> Self {
        Self::Name(name.into())
    }

    pub(crate) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let flat = parts.into_iter().flat_map(|part| match part {
            Self::All(inner) => inner,
            other => vec![other],
        });
        Self::joined(flat.collect(), Self::All)
    }

    pub(crate) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let flat = parts.into_iter().flat_map(|part| match part {
            Self::Any(inner) => inner,
            other => vec![other],
        });
        Self::joined(flat.collect(), Self::Any)
    }

    fn joined(parts: Vec<Self>, join: fn(Vec<Self>) -> Self) -> Self {
        <[Self; 1]>::try_from(parts).map_or_else(join, |[only]| only)
    }

    pub(crate) fn negated(&self) -> Self {
        match self {
            Self::Not(inner) => (**inner).clone(),
            other => Self::Not(Box::new(other.clone())),
        }
    }

    pub(crate) fn and(&self, other: &Self) -> Self {
        Self::all([self.clone(), other.clone()])
    }

    /// The operands of the outermost `||`.
    pub(crate) fn alternatives(&self) -> &[Self] {
        match self {
            Self::Any(parts) => parts,
            other => std::slice::from_ref(other),
        }
    }

    /// The names and patterns, in the order they are written.
    pub(crate) fn atoms(&self) -> Vec<&Self> {
        match self {
            Self::Name(_) | Self::Pattern(_) => vec![self],
            Self::Not(inner) => inner.atoms(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::atoms).collect(),
        }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.atoms().into_iter().filter_map(|atom| match atom {
            Self::Name(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// The value, given each atom's. `None` stands for unknown.
    pub(crate) fn value(&self, atom: &impl Fn(&Self) -> Option<bool>) -> Option<bool> {
        match self {
            Self::Name(_) | Self::Pattern(_) => atom(self),
            Self::Not(inner) => inner.value(atom).map(|value| !value),
            Self::All(parts) => fold(parts.iter().map(|part| part.value(atom)), false),
            Self::Any(parts) => fold(parts.iter().map(|part| part.value(atom)), true),
        }
    }

    fn write_operand(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All(parts) | Self::Any(parts) if !parts.is_empty() => write!(f, "({self})"),
            _ => write!(f, "{self}"),
        }
    }
}

/// Three-valued `&&` when `decisive` is false, and `||` when it is true.
pub(super) fn fold(values: impl Iterator<Item = Option<bool>>, decisive: bool) -> Option<bool> {
    let mut result = Some(!decisive);
    for value in values {
        match value {
            Some(value) if value == decisive => return Some(decisive),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (parts, operator) = match self {
            Self::Name(name) => return f.write_str(name),
            Self::Pattern(pattern) => return f.write_str(pattern.as_str()),
            Self::Not(inner) => return f.write_str("!").and_then(|()| inner.write_operand(f)),
            Self::All(parts) if parts.is_empty() => return f.write_str("true"),
            Self::Any(parts) if parts.is_empty() => return f.write_str("!true"),
            Self::All(parts) => (parts, " && "),
            Self::Any(parts) => (parts, " || "),
        };
        for (index, part) in parts.iter().enumerate() {
            if index > 0 {
                f.write_str(operator)?;
            }
            part.write_operand(f)?;
        }
        Ok(())
    }
}
