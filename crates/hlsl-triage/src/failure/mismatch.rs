//! How a result buffer differs from the expected one, from `offloader`'s report.

use std::fmt;

use serde::Serialize;

/// How `offloader` starts its report of a wrong result buffer.
pub(super) const WRONG_RESULT: &str = "Test failed: ";

const KEPT_ELEMENTS: usize = 8;
const ELEMENTS_IN_A_MESSAGE: usize = 2;

/// The first result buffer that is not as expected. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// The name of the buffer that the shader wrote.
    pub buffer: String,
    /// The type of its elements, such as `Float32`.
    pub format: String,
    /// The rule that it was compared by, such as `BufferExact`.
    pub rule: String,
    /// How many elements were expected.
    pub expected_length: usize,
    /// How many there are.
    pub length: usize,
    /// How many differ by more than the rule allows.
    pub differing: usize,
    /// The first few of those.
    pub elements: Vec<WrongElement>,
    /// The whole of the expected buffer, and of the other, as `offloader` prints them.
    #[serde(skip)]
    pub documents: [String; 2],
}

/// One element of a [`Mismatch`], written as a value of the buffer's type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WrongElement {
    /// Its index, from 0.
    pub index: usize,
    /// What the test expects.
    pub expected: String,
    /// What the shader wrote.
    pub got: String,
}

#[derive(Default)]
struct Buffer<'a> {
    document: String,
    name: &'a str,
    format: &'a str,
    values: Vec<&'a str>,
    /// The same values exactly. The others are rounded to six digits.
    bits: Vec<&'a str>,
}

impl Mismatch {
    pub(super) fn of(printed: &[&str]) -> Option<Self> {
        let is_start = |line: &&str| line.starts_with(WRONG_RESULT);
        let (before, reports) = printed.split_at(printed.iter().position(is_start)?);
        let report = reports[1..].split(is_start).next()?;
        let expected = Buffer::of(report, "Expected:", "Expected Buffer Values:");
        let got = Buffer::of(report, "Got:", "Actual Buffer Values:");
        let indices = 0..expected.values.len().min(got.values.len());
        let mut differing = Vec::from_iter(indices.filter(|&it| expected.differs(&got, it)));
        // Under a tolerance, only the elements that `offloader` lists are wrong.
        let listed = listed_elements(before);
        let rule = field(report, "Comparison Rule:");
        if rule != "BufferExact" && listed.first().is_some_and(|it| differing.contains(it)) {
            differing.retain(|it| listed.binary_search(it).is_ok());
        }
        let element = |&index: &usize| {
            let looks_equal = expected.values[index] == got.values[index];
            let [expected, got] = [&expected, &got].map(|it| it.written(index, looks_equal));
            WrongElement {
                index,
                expected,
                got,
            }
        };
        Some(Self {
            buffer: got.name.into(),
            format: got.format.into(),
            rule: rule.into(),
            expected_length: expected.values.len(),
            length: got.values.len(),
            differing: differing.len(),
            elements: differing.iter().take(KEPT_ELEMENTS).map(element).collect(),
            documents: [expected.document, got.document],
        })
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (buffer, length, expected) = (&self.buffer, self.length, self.expected_length);
        write!(f, "wrong result buffer")?;
        if length != expected {
            return write!(f, ": {buffer} has {length} elements, not {expected}");
        }
        if self.elements.is_empty() {
            return write!(f, " ({})", self.rule);
        }
        let mut separator = ':';
        for it in self.elements.iter().take(ELEMENTS_IN_A_MESSAGE) {
            let (index, expected, got) = (it.index, &it.expected, &it.got);
            write!(
                f,
                "{separator} {buffer}[{index}] expected {expected}, got {got}"
            )?;
            separator = ';';
        }
        let amount = format!("{} of {length} {}", self.differing, self.format);
        write!(f, " ({} differ)", amount.trim_end())
    }
}

impl<'a> Buffer<'a> {
    fn of(report: &[&'a str], heading: &str, bits_heading: &str) -> Self {
        let Some(start) = report.iter().position(|it| it.trim() == heading) else {
            return Self::default();
        };
        let mut documents = report[start..].split(|line| line.trim() == "...");
        let document = documents.next().unwrap_or_default();
        let data = document.iter().skip_while(|it| !it.starts_with("Data:"));
        let data = data.take_while(|it| it.starts_with("Data:") || it.starts_with(' '));
        let bits = report.iter().skip_while(|it| !it.ends_with(bits_heading));
        let bits = bits.skip(1).take_while(|it| it.starts_with(['[', ' ']));
        Self {
            document: String::from_iter(document.iter().skip(1).map(|it| format!("{it}\n"))),
            name: field(document, "Name:"),
            format: field(document, "Format:"),
            values: data
                .flat_map(|it| items(it.trim_start_matches("Data:")))
                .collect(),
            bits: bits.flat_map(|it| items(it)).collect(),
        }
    }

    fn bits(&self, index: usize) -> Option<&str> {
        (self.bits.len() == self.values.len()).then(|| self.bits[index])
    }

    fn differs(&self, other: &Self, index: usize) -> bool {
        match self.bits(index).zip(other.bits(index)) {
            Some((own, others)) => own != others,
            None => self.values[index] != other.values[index],
        }
    }

    fn written(&self, index: usize, with_bits: bool) -> String {
        let value = self.values[index];
        let half_bits = value
            .strip_prefix("0x")
            .filter(|_| self.format == "Float16");
        match half_bits.and_then(|it| u16::from_str_radix(it, 16).ok()) {
            Some(bits) => format!("{} ({value})", half::f16::from_bits(bits)),
            None if with_bits => format!("{value} ({})", self.bits(index).unwrap_or_default()),
            None => value.into(),
        }
    }
}

fn field<'a>(lines: &[&'a str], key: &str) -> &'a str {
    let value = lines.iter().find_map(|line| line.strip_prefix(key));
    value.unwrap_or_default().trim()
}

/// The values on one line of a YAML list, or of a list of lists.
fn items(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split([' ', ',', '[', ']']);
    words.filter(|word| !matches!(*word, "" | "-"))
}

/// The lists of all wrong buffers come first, so the first ends where the indices fall.
fn listed_elements(lines: &[&str]) -> Vec<usize> {
    let index = |line: &&str| {
        let rest = line.trim_start().strip_prefix("Mismatch at element ")?;
        rest.split(':').next()?.parse().ok()
    };
    let all = Vec::from_iter(lines.iter().filter_map(index));
    let first = all.chunk_by(|a: &usize, b| a < b).next();
    first.unwrap_or_default().into()
}
