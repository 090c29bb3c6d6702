//! A diff of two compilers' listings that sees through renumbered ids.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use fancy_regex::{Captures, Regex};
use similar::{Algorithm, DiffOp, TextDiff};

/// After this long a diff is still right, though perhaps not the shortest.
const PATIENCE: Duration = Duration::from_secs(10);

/// What a compiler has printed of a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ListingKind {
    /// A syntax tree, whose nodes have addresses.
    Ast,
    /// LLVM's IR, or DXIL.
    Ir,
    /// SPIR-V, as `spirv-dis` prints it.
    Spirv,
}

/// An id, and the function that it belongs to, if it is local to one.
type Id<'a> = (&'a str, usize);

struct Line<'a> {
    text: &'a str,
    /// How many functions have begun.
    function: usize,
    /// The text with no ids' numbers.
    shape: String,
    defined: Vec<Id<'a>>,
}

impl ListingKind {
    /// A unified diff of two listings, each with its label. It is empty if they
    /// differ only in how ids are numbered.
    ///
    /// Lines are first paired by their shape. Each id that the second listing defines
    /// on a paired line takes the first's number, and its other ids get a `'`. So a
    /// new instruction is one line, and swapped operands still show.
    pub fn diff(self, (a_label, a): (&str, &str), (b_label, b): (&str, &str)) -> String {
        let ids = self.id_pattern();
        let (a_lines, b_lines) = (self.lines(a, &ids), self.lines(b, &ids));
        let names = pair_ids(&a_lines, &b_lines);
        let defined = HashSet::<&Id>::from_iter(b_lines.iter().flat_map(|it| &it.defined));
        let renamed = b_lines.iter().map(|line| {
            let rename = |found: &Captures| match names.get(&self.id(&found[0], line.function)) {
                Some(own) if found[0].starts_with('%') && !own.starts_with('%') => {
                    format!("%{own}")
                }
                Some(own) => (*own).to_owned(),
                None if defined.contains(&self.id(&found[0], line.function)) => {
                    format!("{}'", &found[0])
                }
                None => found[0].to_owned(),
            };
            ids.replace_all(line.text, rename) + "\n"
        });
        let a = String::from_iter(a_lines.iter().map(|it| format!("{}\n", it.text)));
        let b = String::from_iter(renamed);
        let mut config = TextDiff::configure();
        let diff = config.algorithm(Algorithm::Patience).timeout(PATIENCE);
        let diff = diff.diff_lines(&a, &b);
        diff.unified_diff().header(a_label, b_label).to_string()
    }

    fn id_pattern(self) -> Regex {
        let pattern = match self {
            Self::Ast => r"\b0x[0-9a-f]{6,}\b",
            Self::Ir => r"[%!#]\d+\b|^\d+(?=:)",
            // `spirv-dis` puts the numbers of unnamed types into the names that it makes up.
            Self::Spirv => r"%\d+\b|%_\w*(?:struct|_ptr_[A-Za-z]+|arr)_\d\w*",
        };
        Regex::new(pattern).expect("the patterns are fixed")
    }

    /// In IR, each function numbers its values and labels anew.
    fn id(self, text: &str, function: usize) -> Id<'_> {
        match self == Self::Ir && !text.starts_with(['!', '#']) {
            true => (text.trim_start_matches('%'), function),
            false => (text, 0),
        }
    }

    fn lines<'a>(self, listing: &'a str, ids: &Regex) -> Vec<Line<'a>> {
        let (mut function, mut seen) = (0, HashSet::new());
        let line = |text: &'a str| {
            // `spirv-dis` aligns lines by the width of their ids.
            let text = match self {
                Self::Spirv => text.trim(),
                _ => text.trim_end(),
            };
            let starts_function = text.starts_with("define ");
            function += usize::from(starts_function);
            let found = ids.find_iter(text).flatten();
            let defined = found.filter(|it| {
                let rest = &text[it.end()..];
                rest.starts_with(" = ")
                    || rest.starts_with(':')
                    || starts_function && it.as_str().starts_with('%')
                    || self == Self::Ast && seen.insert(it.as_str())
            });
            let defined = defined.map(|it| self.id(it.as_str(), function)).collect();
            let masked = ids.replace_all(text, "%");
            let shape = Vec::from_iter(masked.split_whitespace()).join(" ");
            Line {
                text,
                function,
                shape,
                defined,
            }
        };
        listing.lines().map(line).collect()
    }
}

/// For each id of `b` that is defined where one of `a` is, the text of that one.
fn pair_ids<'a>(a: &[Line<'a>], b: &[Line<'a>]) -> HashMap<Id<'a>, &'a str> {
    let shapes = |lines: &[Line]| Vec::from_iter(lines.iter().map(|it| it.shape.clone()));
    let deadline = Some(Instant::now() + PATIENCE);
    let operations =
        similar::capture_diff_slices_deadline(Algorithm::Myers, &shapes(a), &shapes(b), deadline);
    let (mut names, mut taken) = (HashMap::new(), HashSet::new());
    for operation in operations {
        let (of_a, of_b) = (&a[operation.old_range()], &b[operation.new_range()]);
        // A changed instruction keeps its id, so that its users do not change too.
        if matches!(operation, DiffOp::Equal { .. }) || of_a.len() == of_b.len() {
            let lines = of_a.iter().zip(of_b);
            for (&theirs, &own) in lines.flat_map(|(a, b)| a.defined.iter().zip(&b.defined)) {
                if !names.contains_key(&own) && taken.insert(theirs) {
                    names.insert(own, theirs.0);
                }
            }
        }
    }
    names
}
