//! Reads the keywords of a file in order, as lit does before it runs a test.

use super::commands::Commands;
use super::{Directive, Keyword, Line, Problem};
use crate::Condition;
use crate::condition::{Fault, items, trim};

// Lines are compared in pairs, so these bound the time that a file takes.
const MOST_ITEMS: usize = 256;
const MOST_TEXT: usize = 16 << 10;

#[derive(Default)]
pub(super) struct Scan {
    pub(super) directives: Vec<Directive>,
    pub(super) problems: Vec<Problem>,
    /// How many lines come before `END.`.
    pub(super) lines_read: usize,
}

/// A directive whose items are still text.
struct Unparsed {
    keyword: Keyword,
    lines: Vec<usize>,
    items: Vec<String>,
}

impl Unparsed {
    fn is_open(&self) -> bool {
        self.items.last().is_some_and(|item| item.ends_with('\\'))
    }
}

pub(super) fn scan(bytes: &[u8], lines: &[Line]) -> Scan {
    let mut scan = Scan::default();
    let mut unparsed = Vec::new();
    let mut commands = Commands::default();
    let (mut count, mut length) = (0, 0);
    for (index, line) in lines.iter().enumerate() {
        scan.lines_read = index + 1;
        let Some((at, word)) = line.keyword else {
            continue;
        };
        let value = String::from_utf8_lossy(&bytes[at + word.len()..line.text_end]);
        let is_utf8 = matches!(value, std::borrow::Cow::Borrowed(_));
        let read = match Keyword::ALL.into_iter().find(|k| k.with_colon() == word) {
            Some(keyword) => {
                count += items(&value).count().max(1);
                length += value.len();
                if count > MOST_ITEMS || length > MOST_TEXT {
                    let cause =
                        format!("its conditions exceed {MOST_ITEMS} items or {MOST_TEXT} bytes");
                    scan.problems = vec![Problem::new(index, Fault::Limit(cause))];
                    return scan;
                }
                append(&mut unparsed, keyword, index, &value)
            }
            None if word == "END." && trim(&value).is_empty() => break,
            None => commands.read(word, index, &value),
        };
        let cause = match read {
            _ if !is_utf8 => format!("what follows `{word}` is not UTF-8"),
            Err(cause) => cause,
            Ok(()) => continue,
        };
        scan.problems
            .push(Problem::new(index, Fault::Syntax(cause)));
    }
    for directive in unparsed {
        scan.parse(directive);
    }
    scan.problems.extend(commands.finish());
    scan.problems.sort_by_key(|problem| problem.line);
    scan.problems.dedup_by_key(|problem| problem.line);
    scan
}

/// A backslash continues on the next line with the same keyword, however far.
fn append(
    all: &mut Vec<Unparsed>,
    keyword: Keyword,
    index: usize,
    value: &str,
) -> Result<(), String> {
    let mut new = items(value).map(String::from);
    let last = all.iter_mut().rfind(|earlier| earlier.keyword == keyword);
    let Some(open) = last.filter(|last| last.is_open()) else {
        let (lines, items) = (vec![index], new.collect());
        all.push(Unparsed {
            keyword,
            lines,
            items,
        });
        return Ok(());
    };
    let rest = new.next().ok_or("the continuation of a line is empty")?;
    if let Some(item) = open.items.last_mut() {
        item.pop();
        item.push_str(&rest);
    }
    open.items.extend(new);
    open.lines.push(index);
    Ok(())
}

impl Scan {
    fn parse(&mut self, unparsed: Unparsed) {
        let (keyword, first) = (unparsed.keyword, unparsed.lines[0]);
        let mut conditions = Vec::new();
        for item in &unparsed.items {
            let parsed = if item.ends_with('\\') {
                Err(Fault::Syntax("nothing continues its backslash".into()))
            } else if item == "*" && keyword != Keyword::Xfail {
                Err(Fault::Syntax("`*` is for XFAIL only; use `true`".into()))
            } else {
                Condition::parse_item(item)
            };
            match parsed {
                Ok(condition) => conditions.push(condition),
                Err(fault) => self.problems.push(Problem::new(first, fault)),
            }
        }
        self.directives.push(Directive {
            keyword,
            text: unparsed.items.join(", "),
            is_whole: conditions.len() == unparsed.items.len(),
            lines: unparsed.lines,
            conditions,
            comment: Default::default(),
        });
    }
}
